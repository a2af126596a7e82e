#include "cases.h"

#include <stdlib.h>

/* Laid out by embed.sh, sorted by path. The remark in it keeps ccache from reusing an object with old
 * vectors. */
__asm__(".include \"embedded_vectors.s\" /* .incbin \"vectors\" */");
extern const char embedded_files[];

const char *const manifest_names[VERSION_COUNT] = {"manifest.json", "manifest2.json"};

typedef struct embedded_file {
    const char *path;
    view content;
} embedded_file;

static embedded_file *files;
static size_t file_count;
static vector_set vectors;
static size_t case_capacity, requirement_capacity;

static void index_files(void)
{
    size_t capacity = 0;
    for (const char *path = embedded_files; *path != '\0';) {
        const char *size_field = path + strlen(path) + 1;
        uint32_t size;
        memcpy(&size, size_field, sizeof size);
        APPEND(files, file_count, capacity,
               (embedded_file){path, {(const uint8_t *)size_field + sizeof size, size}});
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

static void *allocate_for_json(size_t size)
{
    return allocated(malloc(size));
}

json_t *parse_json(view text, size_t flags)
{
    json_set_alloc_funcs(allocate_for_json, free);
    return json_loadb((const char *)text.bytes, text.size, flags, NULL);
}

const char *json_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static input_class class_named(const char *name)
{
    input_class found = CLASS_CANONICAL;
    while (found < CLASS_INVALID && strcmp(name, class_names[found]) != 0)
        found++;
    return found;
}

static const tprof_description *fault_named(adapter_mode mode, const char *name)
{
    for (tprof_status status = TPROF_TRUNCATED; status <= TPROF_SPAN_REACH; status++)
        if (strcmp(name, describe_status_in(mode, status)->name) == 0)
            return describe_status_in(mode, status);
    die("the vectors name an error class, '%s', that this program lacks", name);
}

static void add_cases(const json_t *vector)
{
    const json_t *error = json_object_get(vector, "error");
    const json_t *cited = json_object_get(vector, "requirements");
    bool is_stream = strcmp(json_text(vector, "kind"), "stream") == 0;
    for (adapter_mode mode = 0; mode < MODE_COUNT; mode++) {
        const char *expected = json_text(json_object_get(vector, "expected"), mode_names[mode]);
        if (expected == NULL && !(is_stream && is_in(mode, IN_READERS)))
            continue;
        RESERVE(vectors.cases, case_capacity, vectors.case_count + 1);
        test_case *added = &vectors.cases[vectors.case_count++];
        name_case(added, mode, "%s", json_text(vector, "name"));
        added->reason = json_text(vector, "reason");
        added->class = class_named(json_text(vector, "class"));
        added->input = content_of(json_text(vector, "input"));
        added->expected = expected != NULL ? content_of(expected) : (view){added->input.bytes, 0};
        added->may_refuse = mode == MODE_ZONES && json_is_true(json_object_get(vector, "may_refuse_zones"));
        added->may_skip = json_text(vector, "may_skip");
        if (error != NULL) {
            added->fault = fault_named(mode, json_text(error, "class"));
            added->fault_offset = (uint64_t)json_integer_value(json_object_get(error, "offset"));
        }
        for (size_t i = 0; i < json_array_size(cited); i++)
            cite(added, json_string_value(json_array_get(cited, i)));
        cite(added, level_requirement(added));
    }
}

static json_t *load_manifest(const char *path)
{
    json_t *manifest = parse_json(content_of(path), 0);
    const json_t *requirements = json_object_get(manifest, "requirements");
    for (size_t i = 0; i < json_array_size(requirements); i++) {
        const json_t *entry = json_array_get(requirements, i);
        APPEND(vectors.requirements, vectors.requirement_count, requirement_capacity,
               (requirement){json_text(entry, "id"), json_text(entry, "text"),
                             json_text(entry, "test") == NULL, manifest});
    }
    const json_t *cases = json_object_get(manifest, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++)
        add_cases(json_array_get(cases, i));
    return manifest;
}

const vector_set *golden_vectors(void)
{
    if (vectors.case_count > 0)
        return &vectors;
    index_files();
    for (size_t version = 0; version < VERSION_COUNT; version++)
        vectors.manifests[version] = load_manifest(manifest_names[version]);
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
    const json_t *names = json_object_get(golden_vectors()->manifests[0], "variable_names");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *fixed = json_string_value(json_array_get(names, i));
        if (strlen(fixed) == name.size && memcmp(fixed, name.bytes, name.size) == 0)
            return true;
    }
    return false;
}
