#include "prof_timeline.h"

#include "prof_values.h"
#include "tools/base/loss.h"

#include <stdlib.h>

void prof_add_loose(prof_timeline *line, prof_node node)
{
    RESERVE(line->loose, line->loose_capacity, line->loose_count + 1);
    node.link = (uint32_t)line->loose_count;
    line->loose[line->loose_count++] = node;
}

void prof_add_instant(prof_timeline *line, prof_node node)
{
    if (node.begin < line->last_end)
        prof_add_loose(line, node);
    else
        prof_add_node(line, node, node.begin);
}

static int compare_loose(const void *left_node, const void *right_node)
{
    const prof_node *left = left_node, *right = right_node;
    if (left->begin != right->begin)
        return left->begin < right->begin ? -1 : 1;
    return (left->link > right->link) - (left->link < right->link);
}

typedef struct sender {
    const prof_timeline *line;
    source *from;
    capture_thread *thread;
    const name_table *names;
    uint64_t time;
    size_t loose_sent;
    uint64_t loose_time; /* of the next, or NO_END */
    size_t count;
    capture_event batch[BATCH_SIZE];
} sender;

static void send_batch(sender *to)
{
    source_send(to->from, to->thread, to->batch, to->count);
    to->count = 0;
}

static void send_instant(sender *to, const prof_node *node, uint64_t time)
{
    send_batch(to);
    capture_event event = {.time = time, .kind = EVENT_WAIT, .value.as_uint = node->duration};
    if (node->kind != PROF_WAIT) {
        name_text name = name_of(to->names, node->name);
        event = (capture_event){.time = time, .name = name.bytes, .name_size = name.size, .kind = EVENT_MARK};
    }
    if (node->kind == PROF_VALUE)
        prof_send_value(to->from, to->thread, event, (uint8_t *)to->line->values.buffer + node->value_at);
    else
        source_emit(to->from, to->thread, &event);
}

static void send_loose(sender *to, uint64_t until)
{
    const prof_timeline *line = to->line;
    for (; to->loose_sent < line->loose_count && line->loose[to->loose_sent].begin <= until; to->loose_sent++)
        send_instant(to, &line->loose[to->loose_sent], line->loose[to->loose_sent].begin);
    to->loose_time = to->loose_sent < line->loose_count ? line->loose[to->loose_sent].begin : NO_END;
}

static inline uint64_t advance(sender *to, uint64_t time)
{
    if (TPROF_UNLIKELY(time < to->time)) {
        count_loss("times moved because blocks overlap", 1);
        return to->time;
    }
    if (TPROF_UNLIKELY(time >= to->loose_time))
        send_loose(to, time);
    return to->time = time;
}

static inline void send_edge(sender *to, event_kind kind, uint64_t time, name_text name)
{
    time = advance(to, time);
    if (to->count == BATCH_SIZE)
        send_batch(to);
    to->batch[to->count++] =
        (capture_event){.time = time, .name = name.bytes, .name_size = name.size, .kind = (uint8_t)kind};
}

static void send_trees(sender *to)
{
    const prof_node *nodes = to->line->nodes;
    for (size_t i = 0; i < to->line->node_count && !to->from->whole->is_stopped; i++) {
        const prof_node *node = &nodes[i];
        if (node->link >= i) {
            for (const prof_node *outer = &nodes[node->link]; outer != node; outer = &nodes[outer->link])
                send_edge(to, EVENT_ZONE_START, outer->begin, name_of(to->names, outer->name));
            if (node->kind != PROF_BLOCK) {
                send_instant(to, node, advance(to, node->begin));
                continue;
            }
            send_edge(to, EVENT_ZONE_START, node->begin, name_of(to->names, node->name));
        }
        send_edge(to, EVENT_ZONE_END, node->end, (name_text){no_name, 0});
    }
}

static uint64_t first_time(const prof_timeline *line, uint64_t otherwise)
{
    uint64_t time = line->node_count > 0 ? line->nodes[line->nodes[0].link].begin : NO_END;
    if (line->loose_count > 0 && line->loose[0].begin < time)
        time = line->loose[0].begin;
    return time != NO_END ? time : otherwise;
}

void prof_send_timeline(prof_timeline *line, source *from, capture_thread *thread, const name_table *names,
                        name_text thread_name, uint64_t start)
{
    if (line->loose_count > 1)
        qsort(line->loose, line->loose_count, sizeof *line->loose, compare_loose);
    sender to = {.line = line, .from = from, .thread = thread, .names = names};
    if (thread_name.size > 0)
        source_emit(from, thread,
                    &(capture_event){.time = first_time(line, start),
                                     .name = thread_name.bytes,
                                     .name_size = thread_name.size,
                                     .kind = EVENT_THREAD_NAME});
    send_trees(&to);
    send_loose(&to, NO_END);
    send_batch(&to);
    line->node_count = line->tree_count = line->loose_count = line->values.used = 0;
    line->last_end = 0;
}

void prof_free_timeline(prof_timeline *line)
{
    free(line->nodes);
    free(line->trees);
    free(line->loose);
    free(line->values.buffer);
}
