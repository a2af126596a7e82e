/* Nesting is irregular, so the two loops over all nodes take no branch that depends on it. */
#include "timeline.h"

#include "tools/base/loss.h"
#include "values.h"

#include <stdlib.h>

enum { BEGIN, END };

/* The nodes are far more than the cache holds, and the processor does not foresee these uneven steps. */
enum { PREFETCHED_NODES = 128 };

uint32_t prof_add_site(prof_timeline *line, source *from, capture_site site)
{
    uint32_t number = source_site(from, site);
    EXTEND(line->site_names, line->site_count, line->site_capacity, (size_t)number + 1);
    line->site_names[number] = site.name;
    return number;
}

void prof_add_loose(prof_timeline *line, prof_instant instant)
{
    RESERVE(line->loose, line->loose_capacity, line->loose_count + 1);
    instant.rank = line->loose_count;
    line->loose[line->loose_count++] = instant;
}

const char *prof_add_instant(prof_timeline *line, prof_instant instant, const uint8_t *record, size_t size)
{
    bool is_loose = line->node_count > 0 && instant.time < line->nodes[line->node_count - 1].times[END];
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
    if (left->time != right->time)
        return left->time < right->time ? -1 : 1;
    return (left->rank > right->rank) - (left->rank < right->rank);
}

/* Finds easy_profiler's tree, going backward so as to meet parents first. A node's last child is the node
 * before it, if that ends after it begins; earlier children begin no earlier than it. Sets each `starter`,
 * and returns for each start or end, in order, whether it is a start. */
static bool *order_edges(prof_node *nodes, size_t count)
{
    bool *is_start = allocate(2 * count, sizeof *is_start);
    struct parent {
        uint64_t begin;
        uint32_t node;
    } *parents = allocate(1, sizeof *parents); /* the first stands for the thread, and takes any node */
    size_t capacity = 1, depth = 0, ends = count;
    for (size_t is_childless = 0; ends > 0;) {
        RESERVE(parents, capacity, depth + 2);
        const prof_node *node = &nodes[ends - 1];
        struct parent parent = parents[depth];
        size_t is_child = parent.begin + is_childless <= node->times[is_childless];
        /* Of these two stores, the one that does not apply is overwritten later. */
        parents[depth + 1] = (struct parent){node->times[BEGIN], (uint32_t)(ends - 1)};
        nodes[ends + depth - 1].starter = parent.node;
        is_start[2 * ends + depth - 1] = !is_child;
        ends -= is_child;
        depth += 2 * is_child - 1;
        is_childless = is_child;
    }
    for (; depth > 0; depth--) {
        nodes[depth - 1].starter = parents[depth].node;
        is_start[depth - 1] = true;
    }
    free(parents);
    return is_start;
}

typedef struct sender {
    const prof_timeline *line;
    source *from;
    capture_thread *thread;
    const bool *is_start;
    size_t starts, ends; /* sent so far */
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

static void send_loose(sender *to, uint64_t until)
{
    while (next_loose_time(to) <= until)
        send_instant(to, to->line->loose[to->loose_sent++], &to->line->loose_values);
}

static inline const prof_node *node_of_edge(const prof_node *nodes, size_t starts, size_t ends,
                                            size_t is_start)
{
    return &nodes[ends ^ ((ends ^ nodes[starts - !is_start].starter) & -is_start)];
}

/* Field by field: an event put together elsewhere and copied here stalls the processor. */
static inline void fill_edge(capture_event *event, const uint32_t *site_names, uint32_t site, size_t is_start,
                             uint64_t time)
{
    event->time = time;
    event->name = site_names[site] & -(uint32_t)is_start;
    event->value.as_uint = 0;
    event->site = site & -(uint32_t)is_start;
    event->text_size = 0;
    event->kind = (uint8_t)(EVENT_ZONE_END - is_start);
    event->type = event->flags = 0;
}

/* Sends up to a batch of the starts and ends of blocks, while nothing comes between them and time rises. */
static void send_plain_edges(sender *to)
{
    capture_event batch[BATCH_SIZE];
    const prof_node *nodes = to->line->nodes;
    const uint32_t *site_names = to->line->site_names;
    const bool *starts_here = to->is_start + to->starts + to->ends;
    size_t starts = to->starts, ends = to->ends, left = 2 * to->line->node_count - starts - ends, count = 0;
    const prof_node *ahead =
        nodes + (to->line->node_count - ends > BATCH_SIZE + PREFETCHED_NODES ? PREFETCHED_NODES : 0);
    uint64_t latest = to->time, limit = next_loose_time(to);
    for (left = left < BATCH_SIZE ? left : BATCH_SIZE; count < left; count++) {
        __builtin_prefetch(&ahead[ends]);
        size_t is_start = starts_here[count];
        const prof_node *node = node_of_edge(nodes, starts, ends, is_start);
        uint64_t time = node->times[!is_start];
        if (TPROF_UNLIKELY(time < latest || time >= limit || node->kind != PROF_BLOCK))
            break;
        fill_edge(&batch[count], site_names, node->site, is_start, time);
        latest = time;
        starts += is_start;
        ends += !is_start;
    }
    to->starts = starts;
    to->ends = ends;
    to->time = latest;
    if (count > 0)
        source_send(to->from, to->thread, batch, count);
}

static void send_any_edge(sender *to)
{
    const prof_timeline *line = to->line;
    bool is_start = to->is_start[to->starts + to->ends];
    const prof_node *node = node_of_edge(line->nodes, to->starts, to->ends, is_start);
    if (node->times[!is_start] < to->time)
        count_loss("times moved because blocks overlap", 1);
    else
        to->time = node->times[!is_start];
    send_loose(to, to->time);
    if (node->kind == PROF_BLOCK) {
        capture_event event;
        fill_edge(&event, line->site_names, node->site, is_start, to->time);
        source_emit(to->from, to->thread, &event);
    } else {
        to->value_at += send_instant(to, (prof_instant){to->time, to->value_at, node->site, node->kind, 0},
                                     &line->values);
    }
    to->starts += is_start;
    to->ends += !is_start || node->kind != PROF_BLOCK;
}

static void send_thread_name(const sender *to, name_text name, uint64_t otherwise)
{
    const prof_node *nodes = to->line->nodes;
    uint64_t time = to->line->node_count > 0 ? nodes[nodes[0].starter].times[BEGIN] : NO_END;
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
    if (line->loose_count > 1)
        qsort(line->loose, line->loose_count, sizeof *line->loose, compare_instants);
    bool *is_start = order_edges(line->nodes, line->node_count);
    sender to = {.line = line, .from = from, .thread = thread, .is_start = is_start};
    send_thread_name(&to, name_of(from->whole->names, thread_name), start);
    while (to.ends < line->node_count && !from->whole->is_stopped) {
        send_any_edge(&to);
        send_plain_edges(&to);
    }
    send_loose(&to, MAX_TIME_NS);
    free(is_start);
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
