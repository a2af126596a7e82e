#include "vectors.h"

#include "tools/base/memory.h"

#include <stdlib.h>

/* Laid out by embed.sh, sorted by path. */
__asm__(".include \"embedded_vectors.s\"");
extern const char embedded_files[];

typedef struct embedded_file {
    const char *path;
    view content;
} embedded_file;

static embedded_file *files;
static size_t file_count;
static vector_set vectors;

static void index_files(void)
{
    size_t capacity = 0;
    for (const char *path = embedded_files; *path != '\0';) {
        const char *size_field = path + strlen(path) + 1;
        uint32_t size;
        memcpy(&size, size_field, sizeof size);
        RESERVE(files, capacity, file_count + 1);
        files[file_count++] = (embedded_file){path, {(const uint8_t *)size_field + sizeof size, size}};
        path = size_field + sizeof size + size;
    }
}

static int compare_path(const void *path, const void *file)
{
    return strcmp(path, ((const embedded_file *)file)->path);
}

static view content_of(const char *path)
{
    const embedded_file *file = bsearch(path, files, file_count, sizeof *files, compare_path);
    if (file == NULL)
        die("this program was built without vectors/%s", path);
    return file->content;
}

yajl_val json_member(yajl_val object, const char *key, yajl_type type)
{
    return yajl_tree_get(object, (const char *[]){key, NULL}, type);
}

const char *json_text(yajl_val object, const char *key)
{
    yajl_val member = json_member(object, key, yajl_t_string);
    return member != NULL ? member->u.string : NULL;
}

static input_class class_named(const char *name)
{
    return strcmp(name, "canonical") == 0 ? CLASS_CANONICAL
           : strcmp(name, "invalid") == 0 ? CLASS_INVALID
                                          : CLASS_TOLERATED;
}

static void add_cases(yajl_val vector)
{
    yajl_val error = json_member(vector, "error", yajl_t_object);
    yajl_val cited = json_member(vector, "requirements", yajl_t_array);
    bool is_stream = strcmp(json_text(vector, "kind"), "stream") == 0;
    for (adapter_mode mode = 0; mode < MODE_COUNT; mode++) {
        const char *expected = json_text(json_member(vector, "expected", yajl_t_object), mode_names[mode]);
        if (expected == NULL && !(is_stream && reads_stream(mode)))
            continue;
        test_case *added = &vectors.cases[vectors.case_count++];
        name_case(added, mode, "%s", json_text(vector, "name"));
        added->reason = json_text(vector, "reason");
        added->class = class_named(json_text(vector, "class"));
        added->input = content_of(json_text(vector, "input"));
        added->expected = expected != NULL ? content_of(expected) : (view){added->input.bytes, 0};
        added->may_refuse =
            mode == MODE_ZONES && json_member(vector, "may_refuse_zones", yajl_t_true) != NULL;
        added->may_skip = json_text(vector, "may_skip") != NULL;
        if (error != NULL) {
            added->error_class = json_text(error, "class");
            added->error_offset = (uint64_t)json_member(error, "offset", yajl_t_number)->u.number.i;
        }
        for (size_t i = 0; i < cited->u.array.len; i++)
            cite(added, cited->u.array.values[i]->u.string);
        cite_level(added);
    }
}

const vector_set *golden_vectors(void)
{
    if (vectors.manifest != NULL)
        return &vectors;
    index_files();
    view manifest = content_of("manifest.json");
    char *text = allocated(strndup((const char *)manifest.bytes, manifest.size));
    vectors.manifest = allocated(yajl_tree_parse(text, NULL, 0));
    free(text);

    yajl_val requirements = json_member(vectors.manifest, "requirements", yajl_t_array);
    vectors.requirement_count = requirements->u.array.len;
    vectors.requirements = allocate(vectors.requirement_count, sizeof *vectors.requirements);
    for (size_t i = 0; i < vectors.requirement_count; i++) {
        yajl_val entry = requirements->u.array.values[i];
        vectors.requirements[i] = (requirement){json_text(entry, "id"), json_text(entry, "text")};
    }
    yajl_val cases = json_member(vectors.manifest, "cases", yajl_t_array);
    vectors.cases = allocate(cases->u.array.len * (MODE_VARS + 1), sizeof *vectors.cases);
    for (size_t i = 0; i < cases->u.array.len; i++)
        add_cases(cases->u.array.values[i]);
    return &vectors;
}

const requirement *find_requirement(const char *id)
{
    for (size_t i = 0; i < golden_vectors()->requirement_count; i++)
        if (strcmp(id, vectors.requirements[i].id) == 0)
            return &vectors.requirements[i];
    return NULL;
}

bool is_fixed_variable_name(view name)
{
    yajl_val names = json_member(golden_vectors()->manifest, "variable_names", yajl_t_array);
    for (size_t i = 0; i < names->u.array.len; i++) {
        const char *fixed = names->u.array.values[i]->u.string;
        if (strlen(fixed) == name.size && memcmp(fixed, name.bytes, name.size) == 0)
            return true;
    }
    return false;
}
