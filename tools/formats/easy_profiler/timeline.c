#include "reader.h"

#include <stdlib.h>

uint32_t prof_add_site(prof_timeline *line, source *from, name_site site)
{
    uint32_t number = source_site(from, site);
    EXTEND(line->site_names, line->site_count, line->site_capacity, (size_t)number + 1);
    line->site_names[number] = site.name;
    return number;
}

void prof_add_loose(prof_timeline *line, prof_instant instant)
{
    instant.rank = line->loose_count;
    APPEND(line->loose, line->loose_count, line->loose_capacity, instant);
}

const char *prof_add_instant(prof_timeline *line, prof_instant instant, const uint8_t *record, size_t size)
{
    bool is_loose = line->node_count > 0 && instant.time < line->nodes[line->node_count - 1].span.end;
    output *values = is_loose ? &line->loose_values : &line->values;
    instant.detail = values->used;
    const char *fault = instant.kind == PROF_VALUE ? prof_keep_value(values, record, size) : NULL;
    if (fault != NULL)
        return fault;
    if (is_loose)
        prof_add_loose(line, instant);
    else
        prof_add_node(line, instant.kind, instant.site, (prof_span){instant.time, instant.time});
    return NULL;
}

static int compare_instants(const void *left_instant, const void *right_instant)
{
    const prof_instant *left = left_instant, *right = right_instant;
    return left->time != right->time ? COMPARE(left->time, right->time) : COMPARE(left->rank, right->rank);
}

/* A node's start or its end. */
typedef struct edge {
    unsigned node : 31;
    bool is_start : 1;
} edge;

/* easy_profiler's rule. A node's last child is the node before it, if that ends after it begins; earlier
 * children begin no earlier than it. */
static bool is_child_of(const prof_node *node, const prof_node *parent)
{
    return node + 1 == parent ? node->span.end > parent->span.begin : node->span.begin >= parent->span.begin;
}

/* Returns every node's two edges, in order. It goes backward, so as to meet parents first. */
static edge *order_edges(const prof_node *nodes, size_t count)
{
    edge *edges = allocate(2 * count, sizeof *edges), *first = edges + 2 * count;
    edge *parents = NULL; /* their starts, which are yet to be placed */
    size_t depth = 0, capacity = 0;
    for (size_t i = count; i-- > 0;) {
        while (depth > 0 && !is_child_of(&nodes[i], &nodes[parents[depth - 1].node]))
            *--first = parents[--depth];
        *--first = (edge){i & PROF_MAX_COUNT, false};
        APPEND(parents, depth, capacity, (edge){i & PROF_MAX_COUNT, true});
    }
    while (depth > 0)
        *--first = parents[--depth];
    free(parents);
    return edges;
}

typedef struct sender {
    const prof_timeline *line;
    source *from;
    capture_thread *thread;
    size_t value_at;
    size_t loose_sent;
    uint64_t time;
} sender;

/* Returns the size of the value, if it is one. */
static size_t send_instant(const sender *to, prof_instant instant, const output *values)
{
    capture_event event = {.time = instant.time, .kind = EVENT_WAIT, .value.as_uint = instant.detail};
    if (instant.kind != PROF_WAIT) {
        event.kind = instant.kind == PROF_VALUE ? EVENT_VARIABLE : EVENT_MARK;
        event.site = instant.site;
        source_label(to->from, &event, to->line->site_names[instant.site]);
    }
    if (instant.kind == PROF_VALUE)
        return prof_send_value(to->from, to->thread, event, (const uint8_t *)values->buffer + instant.detail);
    source_emit(to->from, to->thread, &event);
    return 0;
}

static uint64_t next_loose_time(const sender *to)
{
    return to->loose_sent < to->line->loose_count ? to->line->loose[to->loose_sent].time : NO_END;
}

static inline void send_loose(sender *to, uint64_t until)
{
    while (next_loose_time(to) <= until)
        send_instant(to, to->line->loose[to->loose_sent++], &to->line->loose_values);
}

static void send_edge(sender *to, const prof_node *node, bool is_start)
{
    const prof_timeline *line = to->line;
    if (node->kind != PROF_BLOCK && !is_start)
        return;
    uint64_t time = is_start ? node->span.begin : node->span.end;
    if (time < to->time)
        count_loss("times moved because blocks overlap", 1);
    else
        to->time = time;
    send_loose(to, to->time);
    if (node->kind != PROF_BLOCK)
        to->value_at += send_instant(to, (prof_instant){to->time, to->value_at, node->site, node->kind, 0},
                                     &line->values);
    else if (is_start)
        *source_queue(to->from, to->thread) = (capture_event){.time = to->time,
                                                              .name = line->site_names[node->site],
                                                              .site = node->site,
                                                              .kind = EVENT_ZONE_START};
    else
        *source_queue(to->from, to->thread) = (capture_event){.time = to->time, .kind = EVENT_ZONE_END};
}

static void send_thread_name(const sender *to, name_text name, const edge *edges, uint64_t otherwise)
{
    uint64_t time = to->line->node_count > 0 ? to->line->nodes[edges[0].node].span.begin : NO_END;
    time = next_loose_time(to) < time ? next_loose_time(to) : time;
    if (name.size > 0)
        source_emit(to->from, to->thread,
                    &(capture_event){.time = time != NO_END ? time : otherwise,
                                     .text = name.bytes,
                                     .text_size = name.size,
                                     .kind = EVENT_THREAD_NAME});
}

void prof_send_timeline(prof_timeline *line, source *from, capture_thread *thread, uint32_t thread_name,
                        uint64_t start)
{
    SORT(line->loose, line->loose_count, compare_instants);
    edge *edges = order_edges(line->nodes, line->node_count);
    sender to = {.line = line, .from = from, .thread = thread};
    send_thread_name(&to, name_of(from->whole->names, thread_name), edges, start);
    for (size_t i = 0; i < 2 * line->node_count && !from->whole->is_stopped; i++)
        send_edge(&to, &line->nodes[edges[i].node], edges[i].is_start);
    send_loose(&to, MAX_TIME_NS);
    free(edges);
    line->node_count = line->values.used = line->loose_count = line->loose_values.used = 0;
}

void prof_free_timeline(prof_timeline *line)
{
    free(line->site_names);
    free(line->nodes);
    free(line->values.buffer);
    free(line->loose);
    free(line->loose_values.buffer);
}
