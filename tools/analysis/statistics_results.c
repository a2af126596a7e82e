#include "statistics.h"

#include <stdlib.h>

uint64_t statistics_active_time(const statistics *stats)
{
    uint64_t active = 0;
    for (size_t i = 0; i < stats->thread_count; i++)
        add_to(&active, stats->threads[i].active);
    return active;
}

typedef struct sorting {
    const statistics *stats;
    pool_order order;
} sorting;

static uint64_t figure_of(const zone_pool *pool, pool_order order)
{
    if (order == BY_MEAN)
        return pool->total / pool->calls;
    return (uint64_t[]){[BY_TOTAL] = pool->total,
                        [BY_SELF] = pool->self,
                        [BY_CALLS] = pool->calls,
                        [BY_MAX] = pool->max,
                        [BY_NAME] = 0}[order];
}

static int by_name(const name_table *names, uint32_t left, uint32_t right)
{
    if (left == NO_NAME || right == NO_NAME)
        return COMPARE(right, left);
    return name_compare(name_of(names, left), name_of(names, right));
}

static int by_group_and_figure(const void *left, const void *right, void *context)
{
    const zone_pool *a = *(zone_pool *const *)left, *b = *(zone_pool *const *)right;
    const sorting *by = context;
    if (a->group != b->group)
        return by->stats->scope == SCOPE_PARENT ? by_name(&by->stats->names, a->group, b->group)
                                                : COMPARE(a->group, b->group);
    uint64_t first = figure_of(a, by->order), second = figure_of(b, by->order);
    return first != second ? COMPARE(second, first) : by_name(&by->stats->names, a->name, b->name);
}

static zone_pool **sorted(zone_pool **pools, size_t count, sorting by)
{
    qsort_r(pools, count, sizeof *pools, by_group_and_figure, &by);
    return pools;
}

zone_pool **statistics_sorted_pools(statistics *stats, pool_order order, size_t *count)
{
    zone_pool **pools = allocate(stats->pool_count, sizeof *pools);
    *count = 0;
    for (size_t i = 0; i < stats->pool_count; i++)
        if (stats->pools[i].calls > 0)
            pools[(*count)++] = &stats->pools[i];
    return sorted(pools, *count, (sorting){stats, order});
}

zone_pool **statistics_sorted_thread_pools(statistics *stats, unsigned thread, pool_order order,
                                           size_t *count)
{
    const thread_summary *summary = &stats->threads[thread];
    *count = summary->pool_count;
    zone_pool **pools = allocate(*count, sizeof *pools);
    for (size_t i = 0; i < *count; i++)
        pools[i] = &stats->pools[summary->pools[i]];
    return sorted(pools, *count, (sorting){stats, order});
}

void statistics_empty_thread_pools(statistics *stats, unsigned thread)
{
    thread_summary *summary = &stats->threads[thread];
    while (summary->pool_count > 0) {
        zone_pool *pool = &stats->pools[summary->pools[--summary->pool_count]];
        histogram_free(&pool->durations);
        *pool = (zone_pool){.min = UINT64_MAX, .name = pool->name, .group = pool->group};
    }
}

static int by_group_and_name(const void *left, const void *right, void *names)
{
    const variable_pool *a = *(variable_pool *const *)left, *b = *(variable_pool *const *)right;
    return a->group != b->group ? COMPARE(a->group, b->group) : by_name(names, a->name, b->name);
}

variable_pool **statistics_sorted_variables(statistics *stats)
{
    variable_pool **pools = allocate(stats->variable_count, sizeof *pools);
    for (size_t i = 0; i < stats->variable_count; i++)
        pools[i] = &stats->variables[i];
    qsort_r(pools, stats->variable_count, sizeof *pools, by_group_and_name, &stats->variable_names);
    return pools;
}

void statistics_free(statistics *stats)
{
    for (size_t i = 0; i < stats->pool_count; i++)
        histogram_free(&stats->pools[i].durations);
    for (size_t i = 0; i < stats->thread_count; i++) {
        free(stats->threads[i].levels);
        free(stats->threads[i].pools);
    }
    name_table_free(&stats->names);
    name_table_free(&stats->variable_names);
    pair_table_free(&stats->pool_ids);
    pair_table_free(&stats->variable_ids);
    pair_table_free(&stats->other_keys);
    free(stats->outermost[0].by_key);
    free(stats->outermost[1].by_key);
    free(stats->pools);
    free(stats->variables);
    free(stats->threads);
}
