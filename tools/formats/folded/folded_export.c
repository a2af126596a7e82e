/* Writes folded stacks: a line for each path of zones, with its self time in nanoseconds. */
#include "tools/formats/export.h"

#include "tools/analysis/tree.h"
#include "tools/base/loss.h"

#include <stdlib.h>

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
    size_t others = 0;
    for (size_t i = 0; i < count; i++)
        others += (size_t)(events[i].kind == EVENT_VARIABLE) + (events[i].kind == EVENT_MARK) +
                  (events[i].kind == EVENT_WAIT);
    count_loss("variables, marks and waits", others);
    others = 0;
    for (size_t i = 0; i < count; i++)
        others += events[i].kind == EVENT_SPAN || events[i].kind == EVENT_FRAME;
    count_loss("spans and frame boundaries", others);
}

/* The format has no escapes. A semicolon would part the name, and flamegraph.pl takes a number after a last
 * space for the first count of a differential graph. Answers whether the text was changed. */
static bool disarm(char *text, char *end)
{
    bool is_changed = false;
    for (char *at = text; (at = memchr(at, ';', (size_t)(end - at))) != NULL; is_changed = true)
        *at = ':';
    char *number = end;
    while (number > text && strchr("0123456789.", number[-1]) != NULL)
        number--;
    if (number == text || number == end || number[-1] != ' ')
        return is_changed;
    number[-1] = '_';
    return true;
}

static void add_frame(output *path, name_text name)
{
    size_t start = path->used;
    if (name.size == 0)
        output_text(path, STAND_IN_NAME);
    output_escaped(path, name.bytes, name.size, ESCAPE_MESSAGE);
    if (disarm(path->buffer + start, path->buffer + path->used) || path->used - start != name.size)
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

/* Answers false for a node past the limits, whose line then stands for all that is below it too. */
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
                                     .state_size = sizeof(folded_state),
                                     .receive = receive,
                                     .finish = finish};
