/* Whether an event is a start or an end cannot be predicted, so each step here either does the same for
 * every event, or loops over the events of one kind. */
#include "statistics.h"

#include <stdlib.h>

enum { STEP_SIZE = 256, OUTERMOST = 0x100 };

typedef struct step {
    unsigned thread;
    const capture_event *events;
    size_t count;
    size_t start_count, other_count, zone_count;
    const capture_event *starts[STEP_SIZE];
    struct other {
        uint32_t index, depth;
    } others[STEP_SIZE];
    uint32_t keys[STEP_SIZE + 1]; /* of the starts */
    closed_zone zones[STEP_SIZE];
} step;

static void sort_by_kind(step *work, size_t depth)
{
    size_t starts = 0, others = 0;
    for (size_t i = 0, count = work->count; i < count; i++) {
        const capture_event *event = &work->events[i];
        work->starts[starts] = event;
        work->others[others] = (struct other){(uint32_t)i, (uint32_t)depth};
        starts += event->kind == EVENT_ZONE_START;
        others += event->kind >= EVENT_VARIABLE;
        depth += (size_t)(event->kind == EVENT_ZONE_START) - (size_t)(event->kind == EVENT_ZONE_END);
    }
    work->start_count = starts;
    work->other_count = others;
}

/* Returns how many zones of each key are open. */
static uint32_t *find_keys(statistics *stats, step *work)
{
    size_t count = work->start_count;
    for (size_t i = 0; i < count; i++)
        work->keys[i] = name_id(&stats->names, work->starts[i]->name, work->starts[i]->name_size);
    work->keys[count] = 0;
    bool is_first = work->thread == stats->first_thread;
    for (size_t i = 0; !is_first && i < count; i++)
        work->keys[i] = pair_id(&stats->other_keys, work->thread, work->keys[i]);
    struct open_counts *open = is_first ? &stats->first_open : &stats->other_open;
    size_t needed = (is_first ? stats->names.count : stats->other_keys.count) + 1;
    EXTEND(open->by_key, open->count, open->capacity, needed);
    return open->by_key;
}

/* Treats each event as both a start and an end, and keeps what is true. */
static void close_zones(step *work, zone_stack *stack, uint32_t *open_counts)
{
    zone_stack_reserve(stack, stack->depth + work->start_count + 1);
    open_zone *zones = stack->zones;
    size_t depth = stack->depth;
    uint64_t spent = stack->spent;
    const uint32_t *next_key = work->keys;
    closed_zone *closed = work->zones;
    for (const capture_event *event = work->events, *end = event + work->count; event < end; event++) {
        size_t is_start = event->kind == EVENT_ZONE_START, is_end = event->kind == EVENT_ZONE_END;
        open_zone top = zones[depth];
        uint32_t key = *next_key;
        zones[depth + 1] = zone_opened(event, key, spent);
        uint64_t self = zone_self(&top, event->time, spent);
        uint32_t still_open = open_counts[key ^ ((key ^ top.key) & -is_end)] += (uint32_t)(is_start - is_end);
        *closed = (closed_zone){.start = top.start,
                                .duration = event->time - top.start,
                                .self = self,
                                .key = top.key,
                                .parent_key = zones[depth - is_end].key,
                                .level = (uint32_t)depth,
                                .flags = top.flags | event->flags | (still_open == 0 ? OUTERMOST : 0)};
        spent += self & -is_end;
        depth += is_start - is_end;
        next_key += is_start;
        closed += is_end;
    }
    stack->depth = depth;
    stack->spent = spent;
    work->zone_count = (size_t)(closed - work->zones);
}

static uint32_t name_of_key(const statistics *stats, unsigned thread, uint32_t key)
{
    return thread == stats->first_thread || key == NO_NAME ? key : stats->other_keys.pairs[key].member;
}

/* Turns each zone's key into the number of its pool. */
static void find_pools(statistics *stats, step *work)
{
    bool needs_change = stats->scope != SCOPE_CAPTURE || work->thread != stats->first_thread;
    for (size_t i = 0; needs_change && i < work->zone_count; i++) {
        closed_zone *zone = &work->zones[i];
        zone->key = name_of_key(stats, work->thread, zone->key);
        if (stats->scope == SCOPE_THREAD)
            zone->key = pair_id(&stats->pool_ids, work->thread, zone->key);
        else if (stats->scope == SCOPE_PARENT)
            zone->key =
                pair_id(&stats->pool_ids, name_of_key(stats, work->thread, zone->parent_key), zone->key);
    }
    size_t needed = stats->scope == SCOPE_CAPTURE ? stats->names.count : stats->pool_ids.count;
    RESERVE(stats->pools, stats->pool_capacity, needed);
    for (; stats->pool_count < needed; stats->pool_count++) {
        size_t id = stats->pool_count;
        pair key = stats->scope == SCOPE_CAPTURE ? (pair){0, (uint32_t)id} : stats->pool_ids.pairs[id];
        stats->pools[id] = (zone_pool){.min = UINT64_MAX, .name = key.member, .group = key.group};
    }
}

static void note_extreme(statistics *stats, unsigned thread, const closed_zone *zone)
{
    zone_pool *pool = &stats->pools[zone->key];
    if (zone->duration < pool->min) {
        pool->min = zone->duration;
        pool->min_start = zone->start;
        pool->min_thread = thread;
    }
    if (zone->duration > pool->max || pool->calls == 0) {
        pool->max = zone->duration;
        pool->max_start = zone->start;
        pool->max_thread = thread;
    }
    if (pool->calls == 0 && stats->scope == SCOPE_THREAD) {
        thread_summary *summary = &stats->threads[thread];
        RESERVE(summary->pools, summary->pool_capacity, summary->pool_count + 1);
        summary->pools[summary->pool_count++] = zone->key;
    }
}

static void add_zones(statistics *stats, const step *work, thread_summary *summary)
{
    uint32_t depth = summary->depth;
    uint64_t top_level = 0;
    zone_pool *pools = stats->pools;
    for (const closed_zone *zone = work->zones, *end = zone + work->zone_count; zone < end; zone++) {
        zone_pool *pool = &pools[zone->key];
        uint64_t duration = zone->duration;
        if (TPROF_UNLIKELY(duration < pool->min || duration > pool->max))
            note_extreme(stats, work->thread, zone);
        pool->calls++;
        add_to(&pool->total, duration);
        add_to(&pool->self, zone->self);
        add_to(&pool->covered, duration & -(uint64_t)(zone->flags / OUTERMOST));
        if (!TPROF_UNLIKELY(zone->flags & EVENT_CUT))
            histogram_add(&pool->durations, duration, COARSE_BITS);
        depth = zone->level > depth ? zone->level : depth;
        top_level += zone->level == 1;
    }
    summary->depth = depth;
    summary->top_level_zones += top_level;
    summary->zones += work->zone_count;
    summary->active = summary->open.spent;
}

static void add_variable(statistics *stats, unsigned thread, const capture_event *event)
{
    uint32_t name = name_id(&stats->variable_names, event->name, event->name_size);
    uint32_t group = stats->scope == SCOPE_THREAD ? thread : 0;
    size_t id = stats->scope == SCOPE_THREAD ? pair_id(&stats->variable_ids, group, name) : name;
    if (id == stats->variable_count) {
        RESERVE(stats->variables, stats->variable_capacity, id + 1);
        stats->variables[stats->variable_count++] = (variable_pool){.name = name, .group = group};
    }
    variable_add(&stats->variables[id].values, event);
}

static void add_others(statistics *stats, const step *work, thread_summary *summary)
{
    for (size_t i = 0; i < work->other_count; i++) {
        const capture_event *event = &work->events[work->others[i].index];
        if (event->kind == EVENT_VARIABLE)
            add_variable(stats, work->thread, event);
        else if (event->kind == EVENT_WAIT)
            add_to(&summary->wait, event->value.as_uint);
        else if (event->kind == EVENT_DROPPED)
            add_to(&summary->dropped_events, event->value.as_uint);
        summary->variables += event->kind == EVENT_VARIABLE;
        summary->marks += event->kind == EVENT_MARK;
        bool is_point = event->kind == EVENT_VARIABLE || event->kind == EVENT_MARK;
        if (is_point && work->others[i].depth >= summary->point_depth)
            summary->point_depth = work->others[i].depth + 1;
    }
}

void statistics_take(statistics *stats, unsigned thread, const capture_event *events, size_t count)
{
    if (stats->thread_count == 0)
        stats->first_thread = thread;
    EXTEND(stats->threads, stats->thread_count, stats->thread_capacity, thread + (size_t)1);
    thread_summary *summary = &stats->threads[thread];
    step work;
    work.thread = thread;
    for (size_t done = 0; done < count; done += work.count) {
        work.events = events + done;
        work.count = count - done < STEP_SIZE ? count - done : STEP_SIZE;
        sort_by_kind(&work, summary->open.depth);
        close_zones(&work, &summary->open, find_keys(stats, &work));
        find_pools(stats, &work);
        add_zones(stats, &work, summary);
        add_others(stats, &work, summary);
    }
}
