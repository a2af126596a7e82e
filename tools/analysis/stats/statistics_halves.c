#include "statistics.h"

/* Beyond this, merging costs more time and memory than the halves save. */
enum { MOST_POOLS = 64 * 1024 };

static void take(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    statistics *stats = whole->context;
    statistics_take(stats, thread->index, events, count);
    if (stats->pool_count + stats->variable_count > MOST_POOLS)
        capture_stop(whole, EXIT_TROUBLE);
}

static const zone_stack *open_zones(void *first, unsigned thread)
{
    static const zone_stack none;
    const statistics *stats = first;
    return thread < stats->thread_count ? &stats->threads[thread].open : &none;
}

/* The second half has closed the zones that the first left open, without knowing their earlier children. A
 * self time may wrap round here, until the pools are added up. */
static void merge_thread(statistics *first, const thread_summary *early, thread_summary *sum)
{
    uint64_t spent = early->open.spent;
    for (size_t level = early->open.depth; level > 0; level--) {
        const open_zone *zone = &early->open.zones[level];
        first->pools[zone->key].self -= spent - (zone->start - zone->unspent);
        spent = zone->start - zone->unspent;
    }
    sum->active += spent;
    sum->zones += early->zones;
    sum->top_level_zones += early->top_level_zones;
    sum->variables += early->variables;
    sum->marks += early->marks;
    sum->spans += early->spans;
    sum->frame_boundaries += early->frame_boundaries;
    sum->depth = early->depth > sum->depth ? early->depth : sum->depth;
    sum->point_depth = early->point_depth > sum->point_depth ? early->point_depth : sum->point_depth;
    add_to(&sum->wait, early->wait);
    add_to(&sum->dropped_events, early->dropped_events);
}

/* Returns false if the total is too great. */
static bool merge_pool(zone_pool *early, zone_pool *sum)
{
    if (early->durations.count > 0 && early->min <= sum->min) {
        sum->min = early->min;
        sum->min_start = early->min_start;
        sum->min_thread = early->min_thread;
    }
    if (early->calls > 0 && early->max >= sum->max) {
        sum->max = early->max;
        sum->max_start = early->max_start;
        sum->max_thread = early->max_thread;
    }
    histogram_merge(&sum->durations, &early->durations);
    sum->calls += early->calls;
    sum->self += early->self;
    sum->covered += early->covered;
    sum->cut_total += early->cut_total;
    sum->span_total += early->span_total;
    sum->has_many_sites |= early->has_many_sites;
    sum->has_spans |= early->has_spans;
    return !__builtin_add_overflow(sum->total, early->total, &sum->total);
}

static uint32_t name_in(statistics *second, const statistics *first, uint32_t name)
{
    name_text text = name_of(first->names, name);
    return name_id(second->names, text.bytes, text.size);
}

static bool merge(void *first_half, void *second_half)
{
    statistics *first = first_half, *second = second_half;
    for (unsigned i = 0; i < first->thread_count; i++) {
        statistics_take(second, i, &(capture_event){0}, 0);
        merge_thread(first, &first->threads[i], &second->threads[i]);
    }
    for (size_t i = 0; i < first->pool_count; i++) {
        zone_pool *early = &first->pools[i];
        capture_event like = {.name = name_in(second, first, early->name),
                              .site = early->site,
                              .kind = early->is_span ? EVENT_SPAN : EVENT_ZONE_START};
        uint32_t id = statistics_pool(second, 0, &like);
        if (!merge_pool(early, &second->pools[id]))
            return false;
    }
    for (size_t i = 0; i < first->variable_count; i++) {
        variable_pool *early = &first->variables[i];
        uint32_t id = statistics_variable(second, 0, name_in(second, first, early->name));
        variable_merge(&early->values, &second->variables[id].values);
        second->variables[id].values = early->values;
    }
    return true;
}

bool statistics_read_halves(statistics *stats, capture *whole, const input *in, const input_format *format)
{
    if (stats->scope != SCOPE_CAPTURE || whole->options->is_by_site)
        return false;
    _Alignas(64) name_table first_names = {0};
    _Alignas(64) statistics first = {.names = &first_names}, second = *stats;
    bool has_read = read_halves(whole, in, format,
                                &(halves_plan){take, {&first, &second}, &first_names, open_zones, merge});
    if (has_read)
        *stats = second;
    else
        statistics_free(&second);
    statistics_free(&first);
    name_table_free(&first_names);
    return has_read;
}
