#include "plan.h"

#include <dirent.h>
#include <xxhash.h>

static const struct {
    const char *kind, *input_suffix, *output_suffix;
} forms[MODE_COUNT] = {
    [MODE_EVENTS] = {"stream", "tprof", "events.tsv"},
    [MODE_ZONES] = {"stream", "tprof", "zones.tsv"},
    [MODE_VARS] = {"stream", "tprof", "vars.tsv"},
    [MODE_WRITE] = {"write", "tsv", "tprof"},
    [MODE_THREADS] = {"framing", "despiker", "threads.tsv"},
    [MODE_SEEK] = {"seek", "input", "seek.tsv"},
    [MODE_WRITE_BOUNDED] = {"write-bounded", "input", "tprof"},
    [MODE_WRITE_THREADS] = {"write-threads", "input", "despiker"},
    [MODE_EVENTS2] = {"file2", "tprof2", "events2.tsv"},
    [MODE_WRITE2] = {"write2", "tsv", "kept.tsv"},
};

typedef struct exporter {
    const char *folder;
    json_t *cases[VERSION_COUNT];
    case_store store;
    output path;
    char stream_name[MAX_CASE_NAME]; /* of the last stream saved, which the next mode may share */
    uint64_t stream_digest;
} exporter;

/* Makes the folders on the way. */
static void save(exporter *self, const char *path, view content)
{
    self->path.used = 0;
    output_format(&self->path, "%s/%s", self->folder, path);
    char *whole = as_string(&self->path);
    for (char *slash = whole + strlen(self->folder); (slash = strchr(slash + 1, '/')) != NULL; *slash = '/') {
        *slash = '\0';
        if (!make_folder(whole))
            die_with_cause("%s", whole);
    }
    if (!save_file(whole, content))
        die_with_cause("%s", whole);
}

static json_t *saved_path(exporter *self, adapter_mode mode, const char *name, const char *suffix,
                          view content)
{
    json_t *path = json_sprintf("%s/%s.%s", is_in(mode, IN_VERSION2) ? "golden2" : "golden", name, suffix);
    save(self, json_string_value(path), content);
    return path;
}

static json_t *located(problem found)
{
    return json_pack("{s:s, s:I}", "class", found.rule->name, "offset", (json_int_t)found.offset);
}

/* The descriptions lie in one array, in the order of the specification's table. */
static int compare_findings(const void *left, const void *right)
{
    const problem *one = left, *other = right;
    return one->offset != other->offset ? COMPARE(one->offset, other->offset)
                                        : COMPARE(one->rule, other->rule);
}

static json_t *findings_of(const test_case *test)
{
    problem_list all = {0};
    survey_bytes(test->mode, test->input, &all);
    SORT(all.problems, all.count, compare_findings);
    json_t *array = json_array();
    for (size_t i = 0; i < all.count; i++)
        json_array_append_new(array, located(all.problems[i]));
    free(all.problems);
    return array;
}

static size_t first_bad_line(const test_case *test)
{
    if (test->mode == MODE_WRITE2)
        return count_lines(test->expected);
    output kept = {0};
    reference_output(MODE_EVENTS, test->expected, &kept);
    size_t count = count_lines(view_of(&kept));
    free(kept.buffer);
    return count;
}

static void add_optional_fields(json_t *entry, const test_case *test)
{
    if (test->fault != NULL)
        json_object_set_new(entry, "error", located((problem){test->fault, test->fault_offset}));
    if (test->class == CLASS_TOLERATED && test->mode != MODE_SEEK)
        json_object_set_new(entry, "findings", findings_of(test));
    if (test->may_skip != NULL)
        json_object_set_new(entry, "may_skip", json_string(test->may_skip));
    if (test->class == CLASS_INVALID && is_in(test->mode, IN_WRITERS))
        json_object_set_new(entry, "first_bad_line", json_integer((json_int_t)first_bad_line(test)));
}

/* A stream's vector serves all three of its modes. */
static void export_case(exporter *self, test_case test, const char *name)
{
    json_t *expected = json_object(), *cited = json_array();
    json_t *entry = json_pack(
        "{s:s, s:s, s:s, s:s, s:o, s:o, s:o}", "name", name, "kind", forms[test.mode].kind, "class",
        class_names[test.class], "reason", test.reason, "requirements", cited, "input",
        saved_path(self, test.mode, name, forms[test.mode].input_suffix, test.input), "expected", expected);
    add_optional_fields(entry, &test);
    json_t *seen = json_object();
    unsigned modes = is_in(test.mode, IN_READERS) ? IN_READERS : 1U << test.mode;
    for (test.mode = 0; test.mode < MODE_COUNT; test.mode++) {
        if (!is_in(test.mode, modes) || !derive_expectation(&test, &self->store))
            continue;
        if (test.class != CLASS_INVALID || !is_in(test.mode, IN_ZONES | IN_VARS))
            json_object_set_new(
                expected, mode_names[test.mode],
                saved_path(self, test.mode, name, forms[test.mode].output_suffix, test.expected));
        if (test.may_refuse)
            json_object_set_new(entry, "may_refuse_zones", json_true());
        for (size_t i = 0; i < test.requirement_count; i++) {
            if (json_object_get(seen, test.requirements[i]) == NULL)
                json_array_append_new(cited, json_string(test.requirements[i]));
            json_object_set_new(seen, test.requirements[i], json_true());
        }
    }
    json_decref(seen);
    json_array_append_new(self->cases[(modes & IN_VERSION2) != 0], entry);
}

/* Cases of one name may have other inputs in other modes, so all but its first stream add their mode. */
static void export_once(exporter *self, const test_case *test)
{
    const char *plain_name = name_without_mode(test);
    bool is_first_stream = false;
    if (is_in(test->mode, IN_READERS)) {
        uint64_t digest = XXH3_64bits(test->input.bytes, test->input.size);
        is_first_stream = strcmp(self->stream_name, plain_name) != 0;
        if (!is_first_stream && digest == self->stream_digest)
            return;
        snprintf(self->stream_name, sizeof self->stream_name, "%s", plain_name);
        self->stream_digest = digest;
    }
    char name[2 * MAX_CASE_NAME];
    snprintf(name, sizeof name, is_first_stream ? "%s" : "%s-%s", plain_name, mode_names[test->mode]);
    export_case(self, *test, name);
}

static void require_empty_folder(const char *path)
{
    DIR *folder = make_folder(path) ? opendir(path) : NULL;
    if (folder == NULL)
        die_with_cause("%s", path);
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            die("%s: the folder is not empty; --export needs a new one, so that it overwrites nothing", path);
    closedir(folder);
}

/* It is the golden one with other cases. */
static void save_manifest(exporter *self, size_t version)
{
    static const char *const attributes[VERSION_COUNT] = {"golden/.gitattributes", "golden2/.gitattributes"};
    json_t *manifest = json_copy(golden_vectors()->manifests[version]);
    json_object_set_new(manifest, "cases", self->cases[version]);
    char *text = allocated(json_dumps(manifest, JSON_INDENT(1)));
    if (json_array_size(self->cases[version]) > 0) {
        save(self, manifest_names[version], view_of_text(text));
        save(self, attributes[version], view_of_text("* -text\n")); /* so that Git converts no line endings */
    }
    free(text);
    json_decref(manifest);
}

size_t export_cases(const char *folder, const selection *wanted)
{
    require_empty_folder(folder);
    plan whole = {0};
    plan_modes(&whole, IN_ALL_MODES);
    exporter self = {.folder = folder, .cases = {json_array(), json_array()}};
    for (planned_case *planned = whole.cases; planned < whole.cases + whole.count; planned++) {
        if (planned->origin == NULL || !is_selected_by_name(wanted, planned))
            continue;
        build_case(planned, wanted->seed, &self.store);
        if (is_selected_by_content(wanted, &planned->test))
            export_once(&self, &planned->test);
    }
    size_t count = 0;
    for (size_t version = 0; version < VERSION_COUNT; version++) {
        count += json_array_size(self.cases[version]);
        save_manifest(&self, version);
    }
    if (count == 0)
        die("the options select no generated case; --list shows the cases");
    free(self.path.buffer);
    free_case_store(&self.store);
    free(whole.cases);
    return count;
}
