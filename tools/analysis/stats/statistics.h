/* Figures for each zone name, each thread and each variable.
 *
 *     statistics stats = {.names = &names, .scope = SCOPE_CAPTURE};
 *     ... statistics_take(&stats, thread->index, events, count) for each batch of VIEW_ANALYSIS ...
 *     ranked *order = statistics_sorted_pools(&stats, BY_TOTAL, &count);
 *     ... order[i].name and stats.pools[order[i].index] ...
 *     free(order);
 *     statistics_free(&stats);
 *
 * Times are in nanoseconds. */
#ifndef TOOLS_ANALYSIS_STATS_STATISTICS_H
#define TOOLS_ANALYSIS_STATS_STATISTICS_H

#include "tools/analysis/common.h"
#include "tools/analysis/histogram.h"
#include "tools/analysis/pairs.h"
#include "tools/capture/source.h"

/* Which zones of one name are pooled. */
typedef enum statistics_scope {
    SCOPE_CAPTURE,
    SCOPE_THREAD, /* those of one thread; likewise its variables */
    SCOPE_PARENT  /* those whose parents have one name */
} statistics_scope;

typedef struct zone_pool {
    uint64_t total;      /* counted at every level of recursion */
    uint64_t self;       /* the total, less that of the direct children */
    uint64_t covered;    /* the total of the calls that are inside no other of their name */
    uint64_t min, max;   /* the least whole call, and the greatest of all */
    histogram durations; /* of the whole calls */
    uint64_t calls;
    uint64_t cut_total, span_total;
    uint64_t min_start, max_start; /* of equal calls, the first to be closed */
    uint32_t name;
    uint32_t site;  /* the first */
    uint32_t group; /* by the scope: 0, the thread, or the parent's name (NO_NAME at the top level) */
    uint32_t min_thread, max_thread;
    bool has_many_sites;
    bool has_spans; /* which have no parent, and add nothing to `self` and `covered` */
    bool is_span;   /* it has only those */
} zone_pool;

typedef struct variable_pool {
    variable_summary values;
    uint32_t name;
    uint32_t group; /* the thread in SCOPE_THREAD, or else 0 */
} variable_pool;

typedef struct name_states {
    struct name_state *by_name;
    size_t count, capacity;
} name_states;

typedef struct thread_summary {
    uint64_t active; /* the total of its top-level zones */
    uint64_t wait, dropped_events;
    uint64_t zones, top_level_zones, variables, marks, spans, frame_boundaries;
    uint32_t depth;       /* in levels of zones */
    uint32_t point_depth; /* the deepest level of a mark or variable, as if it were a zone */

    /* Private. */
    zone_stack open;
    name_states states;
    bool has_shared_states;
    uint32_t *pools; /* in SCOPE_THREAD, those with calls */
    size_t pool_count, pool_capacity;
} thread_summary;

/* Zero it, and set the first group. */
typedef struct statistics {
    name_table *names; /* the capture's */
    statistics_scope scope;

    zone_pool *pools;
    size_t pool_count;
    variable_pool *variables;
    size_t variable_count;
    thread_summary *threads; /* by index; zeroed for one that had no events */
    size_t thread_count;

    /* Private. */
    size_t pool_capacity, variable_capacity, thread_capacity;
    pair_table pool_ids, variable_ids;
    name_states *spares; /* from threads that may have ended */
    size_t spare_count, spare_capacity;
    size_t own_state_count;    /* in all threads */
    struct name_state *states; /* those that threads have no room for, by their place in `state_places` */
    size_t state_count, state_capacity;
    pair_table state_places;
} statistics;

void statistics_take(statistics *stats, unsigned thread, const capture_event *events, size_t count);

/* The index in `pools` for a start or span, and in `variables`. Both count from 0 as they are first asked
 * for. */
uint32_t statistics_pool(statistics *stats, uint32_t group, const capture_event *event);
uint32_t statistics_variable(statistics *stats, unsigned thread, uint32_t name);

/* All threads' active time, of which no pool's `covered` is more than 100%. */
uint64_t statistics_active_time(const statistics *stats);

/* Of the whole calls, rounded down; 0 if there are none. */
static inline uint64_t pool_mean(const zone_pool *pool)
{
    return pool->durations.count > 0 ? (pool->total - pool->cut_total) / pool->durations.count : 0;
}

/* Likewise. See histogram.h for the error. */
static inline uint64_t pool_percentile(zone_pool *pool, unsigned percent)
{
    return histogram_percentile(&pool->durations, percent, pool->min, pool->max);
}

/* Calls that were unfinished or clipped. They count as far as they go, but in no minimum, mean or
 * percentile. */
static inline uint64_t pool_cut_calls(const zone_pool *pool)
{
    return pool->calls - pool->durations.count;
}

typedef enum pool_order { BY_TOTAL, BY_SELF, BY_CALLS, BY_MAX, BY_MEAN, BY_NAME } pool_order;

/* The pools that have calls, by their indices. Parents are ordered by name. The caller frees the array. */
ranked *statistics_sorted_pools(statistics *stats, pool_order order, size_t *count);

/* All `variable_count` of them, by their indices. The caller frees the array. */
ranked *statistics_sorted_variables(statistics *stats);

/* In SCOPE_THREAD, between two top-level zones: one thread's pools, and then a fresh start for them. */
ranked *statistics_sorted_thread_pools(statistics *stats, unsigned thread, pool_order order, size_t *count);
void statistics_empty_thread_pools(statistics *stats, unsigned thread);

void statistics_free(statistics *stats);

/* Statistics of a large file on two processors, with the same result as on one. */

/* For a capture's `read_faster`. `stats` has taken nothing yet. */
bool statistics_read_halves(statistics *stats, capture *whole, const input *in, const input_format *format);

#endif
