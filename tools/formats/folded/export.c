/* Writes folded stacks: a line for each path of zones, with its self time in nanoseconds. */
#include "tools/formats/common/common.h"

#include "tools/analysis/stats/tree.h"
#include "tools/base/message.h"

#include <stdlib.h>
#include <utf8proc.h>

/* Each line repeats its whole path, so without limits the text would grow with the square of the depth. */
enum { DEEPEST_LEVEL = 1024, LONGEST_PATH = 64 * 1024 };

typedef struct folded_state {
    path_tree tree;
    output path;
    size_t ends[DEEPEST_LEVEL + 1]; /* of the path at each level */
} folded_state;

static void receive(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    folded_state *state = ((export_job *)whole->context)->state;
    state->tree.names = whole->names;
    state->tree.merges_threads = true;
    tree_take(&state->tree, thread->index, events, count);
}

/* The size of the character at `at`, which is UTF-8, if it is of that category; or else 0. */
static size_t size_if(const char *at, const char *end, utf8proc_category_t category)
{
    utf8proc_int32_t code;
    utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)at, end - at, &code);
    return size > 0 && utf8proc_category(code) == category ? (size_t)size : 0;
}

static bool is_number_or_nothing(const char *at, const char *end)
{
    for (size_t size = 1; at < end && size > 0; at += size)
        size = *at == '.' ? 1 : size_if(at, end, UTF8PROC_CATEGORY_ND);
    return at == end;
}

/* The format has no escapes, and its readers know all of Unicode's spaces and digits. They trim a space at
 * either end, and take a last number after a space for a count. */
static size_t misread_space_size(const char *text, const char *at, const char *end)
{
    size_t size = size_if(at, end, UTF8PROC_CATEGORY_ZS);
    return size > 0 && (at == text || is_number_or_nothing(at + size, end)) ? size : 0;
}

/* flamegraph.pl strips an ending such as _[k], which marks the kernel. */
static bool has_annotation(const char *text, const char *end)
{
    return end - text >= 4 && memcmp(end - 4, "_[", 2) == 0 && strchr("kwij", end[-2]) != NULL &&
           end[-1] == ']';
}

static void add_frame(output *path, name_text name)
{
    size_t start = path->used;
    if (name.size == 0)
        output_text(path, STAND_IN_NAME);
    output_escaped(path, name.bytes, name.size, ESCAPE_MESSAGE);
    char *text = path->buffer + start, *end = path->buffer + path->used, *kept = text;
    if (has_annotation(text, end)) {
        end[-3] = '(';
        end[-1] = ')';
    }
    for (const char *at = text; at < end;) {
        size_t space_size = *at > ' ' && *at <= '~' ? 0 : misread_space_size(text, at, end);
        *kept++ = (char)(space_size > 0 ? '_' : *at == ';' ? ':' : *at);
        at += space_size > 0 ? space_size : 1;
    }
    output_commit(path, kept);
    if (path->used - start != name.size || memcmp(text, name.bytes, name.size) != 0)
        count_loss("frames whose names were changed for flame graph tools", 1);
}

static void write_line(output *out, const output *path, uint64_t weight)
{
    if (weight == 0)
        return;
    output_bytes(out, path->buffer, path->used);
    output_text(out, " ");
    output_decimal(out, weight);
    output_text(out, "\n");
}

/* Returns false for a node past the limits, whose line then stands for all that is below it too. */
static bool write_node(output *out, folded_state *state, const tree_node *node)
{
    output *path = &state->path;
    path->used = state->ends[node->level - 1];
    if (node->level > 1)
        output_text(path, ";");
    name_text name = name_of(state->tree.names, node->name);
    bool fits = node->level <= DEEPEST_LEVEL && path->used + name.size <= LONGEST_PATH;
    if (fits) {
        add_frame(path, name);
        state->ends[node->level] = path->used;
    } else {
        output_text(path, "(deeper)");
    }
    write_line(out, path, fits ? node->self : node->total);
    return fits;
}

static void finish(capture *whole)
{
    export_job *job = whole->context;
    folded_state *state = job->state;
    path_tree *tree = &state->tree;
    tree_finish(tree, 0);
    uint32_t cut_level = UINT32_MAX;
    for (const tree_node *node = tree_first(tree); node != NULL; node = tree_next(tree, node)) {
        if (node->level > 0 && node->level <= cut_level)
            cut_level = write_node(job->out, state, node) ? UINT32_MAX : node->level;
        if (node->level >= cut_level)
            count_loss("zones past 1024 levels or 64 KiB of path, merged as (deeper)", node->calls);
    }
    tree_free(tree);
    free(state->path.buffer);
}

const export_format folded_export = {.name = "folded",
                                     .keeps_names = true,
                                     .leaves_out =
                                         LEAVES_OUT_ALL_BUT_ZONES | LEAVES_OUT_SITES | LEAVES_OUT_THREAD_IDS,
                                     .state_size = sizeof(folded_state),
                                     .receive = receive,
                                     .finish = finish};
