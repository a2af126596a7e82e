#include "statistics.h"

#include <stdlib.h>

uint64_t statistics_active_time(const statistics *stats)
{
    uint64_t active = 0;
    for (size_t i = 0; i < stats->thread_count; i++)
        add_to(&active, stats->threads[i].active);
    return active;
}

static uint64_t figure_of(const zone_pool *pool, pool_order order)
{
    if (order == BY_MEAN)
        return pool_mean(pool);
    return (uint64_t[]){[BY_TOTAL] = pool->total,
                        [BY_SELF] = pool->self,
                        [BY_CALLS] = pool->calls,
                        [BY_MAX] = pool->max,
                        [BY_NAME] = 0}[order];
}

/* For each name, its place in their order, from 1. */
static uint32_t *places_of_names(const name_table *names)
{
    ranked *order = allocate(names->count, sizeof *order);
    for (uint32_t i = 0; i < names->count; i++)
        order[i] = (ranked){.index = i, .name = name_of(names, i)};
    sort_ranked(order, names->count);
    uint32_t *places = allocate(names->count, sizeof *places);
    for (uint32_t i = 0; i < names->count; i++)
        places[order[i].index] = i + 1;
    free(order);
    return places;
}

/* Sorts those of the candidates that have calls. Without `ids` they are the first pools. */
static ranked *sorted_pools(statistics *stats, const uint32_t *ids, size_t candidates, pool_order order,
                            size_t *count)
{
    uint32_t *places = stats->scope == SCOPE_PARENT ? places_of_names(stats->names) : NULL;
    ranked *items = allocate(candidates, sizeof *items);
    *count = 0;
    for (uint32_t i = 0; i < candidates; i++) {
        uint32_t id = ids != NULL ? ids[i] : i;
        const zone_pool *pool = &stats->pools[id];
        uint32_t group = places == NULL ? pool->group : pool->group == NO_NAME ? 0 : places[pool->group];
        if (pool->calls > 0)
            items[(*count)++] =
                (ranked){group, id, figure_of(pool, order), name_of(stats->names, pool->name)};
    }
    free(places);
    sort_ranked(items, *count);
    return items;
}

ranked *statistics_sorted_pools(statistics *stats, pool_order order, size_t *count)
{
    return sorted_pools(stats, NULL, stats->pool_count, order, count);
}

ranked *statistics_sorted_thread_pools(statistics *stats, unsigned thread, pool_order order, size_t *count)
{
    EXTEND(stats->threads, stats->thread_count, stats->thread_capacity, thread + (size_t)1);
    const thread_summary *summary = &stats->threads[thread];
    return sorted_pools(stats, summary->pools, summary->pool_count, order, count);
}

void statistics_empty_thread_pools(statistics *stats, unsigned thread)
{
    thread_summary *summary = &stats->threads[thread];
    while (summary->pool_count > 0) {
        zone_pool *pool = &stats->pools[summary->pools[--summary->pool_count]];
        histogram_free(&pool->durations);
        *pool = (zone_pool){.min = UINT64_MAX,
                            .name = pool->name,
                            .site = pool->site,
                            .group = pool->group,
                            .has_many_sites = pool->has_many_sites,
                            .has_spans = pool->has_spans,
                            .is_span = pool->is_span};
    }
}

ranked *statistics_sorted_variables(statistics *stats)
{
    ranked *items = allocate(stats->variable_count, sizeof *items);
    for (uint32_t i = 0; i < stats->variable_count; i++) {
        const variable_pool *pool = &stats->variables[i];
        items[i] = (ranked){pool->group, i, .name = name_of(stats->names, pool->name)};
    }
    sort_ranked(items, stats->variable_count);
    return items;
}

void statistics_free(statistics *stats)
{
    for (size_t i = 0; i < stats->pool_count; i++)
        histogram_free(&stats->pools[i].durations);
    for (size_t i = 0; i < stats->thread_count; i++) {
        free(stats->threads[i].open.zones);
        free(stats->threads[i].pools);
        free(stats->threads[i].states.by_name);
    }
    for (size_t i = 0; i < stats->spare_count; i++)
        free(stats->spares[i].by_name);
    free(stats->spares);
    pair_table_free(&stats->pool_ids);
    pair_table_free(&stats->variable_ids);
    pair_table_free(&stats->state_places);
    free(stats->states);
    free(stats->pools);
    free(stats->variables);
    free(stats->threads);
}
