/* Whether an event is a start or an end cannot be predicted. So one short loop, the same for both, pairs them
 * up, and all other work is done in loops over the starts alone and then the ends alone. */
#include "statistics.h"

#include <stdlib.h>

enum { STEP_SIZE = 512 };

/* Inlined into one function, these loops run out of registers. */
#define SEPARATE __attribute__((noinline))

typedef struct begun_zone {
    uint64_t start;
    uint32_t pool;
    uint8_t flags;
    bool is_outermost; /* of its name */
} begun_zone;

/* One level of a thread's open zones. Level 0 stands for the thread. */
typedef struct open_level {
    begun_zone zone;
    uint64_t children; /* the total of those that have ended */
    uint64_t ended;    /* zones at this level */
    uint32_t key;      /* see find_keys */
    uint32_t name;     /* kept only in SCOPE_PARENT */
} open_level;

/* An event's index, and in the upper half the depth before it, counted from the step's floor. */
typedef uint32_t placed_event;

/* Some events of one thread. Zones are numbered from 1: those already open, and then those they start. */
typedef struct step {
    unsigned thread;
    const capture_event *events;
    size_t count;
    size_t floor;      /* a level that these events cannot close */
    size_t first_zone; /* that they start */
    size_t depth;      /* above the floor */
    size_t start_count, end_count;
    placed_event starts[STEP_SIZE], ends[STEP_SIZE], others[STEP_SIZE];
    uint16_t ended_zones[STEP_SIZE];
    uint16_t zone_at_level[2 * STEP_SIZE + 2];
    uint32_t names[STEP_SIZE], keys[STEP_SIZE], pools[STEP_SIZE]; /* of the starts */
    begun_zone zones[2 * STEP_SIZE + 1];
} step;

uint32_t statistics_variable(statistics *stats, unsigned thread, uint32_t name)
{
    return pair_id(&stats->variable_ids, stats->scope == SCOPE_THREAD ? thread : 0, name);
}

static void add_variable(statistics *stats, unsigned thread, const capture_event *event)
{
    size_t id = statistics_variable(stats, thread, event->name);
    if (id == stats->variable_count) {
        RESERVE(stats->variables, stats->variable_capacity, id + 1);
        stats->variables[stats->variable_count++] =
            (variable_pool){.name = event->name, .group = stats->variable_ids.pairs[id].group};
    }
    variable_add(&stats->variables[id].values, event);
}

static void add_other(statistics *stats, unsigned thread, const capture_event *event, size_t depth)
{
    thread_summary *summary = &stats->threads[thread];
    if (event->kind == EVENT_VARIABLE)
        add_variable(stats, thread, event);
    else if (event->kind == EVENT_WAIT)
        add_to(&summary->wait, event->value.as_uint);
    else if (event->kind == EVENT_DROPPED)
        add_to(&summary->dropped_events, event->value.as_uint);
    summary->variables += event->kind == EVENT_VARIABLE;
    summary->marks += event->kind == EVENT_MARK;
    if ((event->kind == EVENT_VARIABLE || event->kind == EVENT_MARK) && depth >= summary->point_depth)
        summary->point_depth = (uint32_t)depth + 1;
}

static void begin_step(step *work, const thread_summary *summary)
{
    work->depth = summary->open_depth < work->count ? summary->open_depth : work->count;
    work->floor = summary->open_depth - work->depth;
    work->first_zone = work->depth + 1;
    work->zone_at_level[0] = 0;
    for (size_t level = 1; level <= work->depth; level++) {
        work->zone_at_level[level] = (uint16_t)level;
        work->zones[level] = summary->levels[work->floor + level].zone;
    }
}

/* Writes each event down as a start, an end and another kind, and then counts the one that is true. */
SEPARATE static void pair_events(step *work)
{
    size_t starts = 0, ends = 0, depth = work->depth, first_zone = work->first_zone;
    const capture_event *event = work->events;
    for (size_t i = 0, count = work->count; i < count; i++, event++) {
        size_t kind = event->kind;
        work->starts[starts] = work->ends[ends] = work->others[i - starts - ends] =
            (placed_event)(depth << 16 | i);
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): no end comes without its start */
        work->ended_zones[ends] = work->zone_at_level[depth];
        work->zone_at_level[depth + 1] = (uint16_t)(first_zone + starts);
        starts += kind == EVENT_ZONE_START;
        ends += kind == EVENT_ZONE_END;
        depth = first_zone - 1 + starts - ends;
    }
    work->start_count = starts;
    work->end_count = ends;
    work->depth = depth;
}

SEPARATE static void add_others(statistics *stats, const step *work)
{
    for (size_t i = 0, count = work->count - work->start_count - work->end_count; i < count; i++)
        add_other(stats, work->thread, &work->events[(uint16_t)work->others[i]],
                  work->floor + (work->others[i] >> 16));
}

SEPARATE static void find_names(step *work)
{
    const capture_event *events = work->events;
    for (size_t i = 0, count = work->start_count; i < count; i++) {
        const capture_event *start = &events[(uint16_t)work->starts[i]];
        work->names[i] = start->name;
    }
}

/* Returns the number of each start's pool. */
static const uint32_t *find_pools(statistics *stats, step *work, open_level *levels)
{
    bool is_by_name = stats->scope == SCOPE_CAPTURE;
    for (size_t i = 0; !is_by_name && i < work->start_count; i++) {
        open_level *parent = &levels[work->starts[i] >> 16];
        uint32_t group = stats->scope == SCOPE_PARENT ? parent->name : work->thread;
        work->pools[i] = pair_id(&stats->pool_ids, group, work->names[i]);
        parent[1].name = work->names[i];
    }
    size_t needed = is_by_name ? stats->names->count : stats->pool_ids.count;
    RESERVE(stats->pools, stats->pool_capacity, needed);
    for (; stats->pool_count < needed; stats->pool_count++) {
        size_t id = stats->pool_count;
        pair key = is_by_name ? (pair){0, (uint32_t)id} : stats->pool_ids.pairs[id];
        stats->pools[id] = (zone_pool){.min = UINT64_MAX, .name = key.member, .group = key.group};
    }
    return is_by_name ? work->names : work->pools;
}

/* Returns a number for each start's thread and name, and makes room for it in `*outermost`. */
static const uint32_t *find_keys(statistics *stats, step *work, uint32_t **outermost)
{
    bool is_first = work->thread == stats->first_thread;
    for (size_t i = 0; !is_first && i < work->start_count; i++)
        work->keys[i] = pair_place(&stats->other_keys, work->thread, work->names[i]);
    struct outermost_levels *known = &stats->outermost[!is_first];
    size_t needed = is_first ? stats->names->count : pair_place_count(&stats->other_keys);
    EXTEND(known->by_key, known->count, known->capacity, needed);
    *outermost = known->by_key;
    return is_first ? work->names : work->keys;
}

/* A zone is inside another of its name if the last outermost one's level still holds that name. */
SEPARATE static void begin_zones(statistics *stats, step *work, thread_summary *summary)
{
    open_level *levels = summary->levels;
    uint32_t *outermost;
    const uint32_t *pools = find_pools(stats, work, levels + work->floor);
    const uint32_t *keys = find_keys(stats, work, &outermost);
    const capture_event *events = work->events;
    begun_zone *zones = work->zones + work->first_zone;
    uint32_t above_floor = (uint32_t)work->floor + 1;
    for (size_t i = 0, count = work->start_count; i < count; i++) {
        const capture_event *start = &events[(uint16_t)work->starts[i]];
        uint32_t level = above_floor + (work->starts[i] >> 16), key = keys[i], outer = outermost[key];
        uint32_t is_inner = (uint32_t)(outer < level) & (levels[outer].key == key);
        levels[level].key = key;
        outermost[key] = level + ((outer - level) & -is_inner);
        zones[i] = (begun_zone){start->time, pools[i], start->flags, !is_inner};
    }
}

static void note_extreme(statistics *stats, unsigned thread, const begun_zone *zone, uint64_t duration)
{
    zone_pool *pool = &stats->pools[zone->pool];
    if (duration < pool->min) {
        pool->min = duration;
        pool->min_start = zone->start;
        pool->min_thread = thread;
    }
    if (duration > pool->max || pool->calls == 0) {
        pool->max = duration;
        pool->max_start = zone->start;
        pool->max_thread = thread;
    }
    if (pool->calls == 0 && stats->scope == SCOPE_THREAD) {
        thread_summary *summary = &stats->threads[thread];
        RESERVE(summary->pools, summary->pool_capacity, summary->pool_count + 1);
        summary->pools[summary->pool_count++] = zone->pool;
    }
}

SEPARATE static void end_zones(statistics *stats, const step *work, open_level *levels)
{
    zone_pool *pools = stats->pools;
    struct sample {
        histogram *durations;
        uint64_t duration;
    } samples[STEP_SIZE], *next = samples;
    const capture_event *events = work->events;
    for (size_t i = 0, count = work->end_count; i < count; i++) {
        const capture_event *end = &events[(uint16_t)work->ends[i]];
        const begun_zone *zone = &work->zones[work->ended_zones[i]];
        open_level *level = &levels[work->ends[i] >> 16];
        zone_pool *pool = &pools[zone->pool];
        uint64_t duration = end->time - zone->start;
        if (TPROF_UNLIKELY(duration < pool->min || duration > pool->max))
            note_extreme(stats, work->thread, zone, duration);
        pool->calls++;
        add_to(&pool->total, duration);
        add_to(&pool->self, duration - level->children);
        add_to(&pool->covered, duration * zone->is_outermost);
        level->children = 0;
        level->ended++;
        level[-1].children += duration;
        if (!TPROF_UNLIKELY((zone->flags | end->flags) & EVENT_CUT))
            *next++ = (struct sample){&pool->durations, duration};
    }
    /* Apart from the rest, so that many cache misses overlap. */
    for (const struct sample *sample = samples; sample < next; sample++)
        histogram_add(sample->durations, sample->duration, COARSE_BITS);
}

static void end_step(const step *work, thread_summary *summary)
{
    open_level *levels = summary->levels;
    for (size_t level = 1; level <= work->depth; level++)
        levels[work->floor + level].zone = work->zones[work->zone_at_level[level]];
    summary->open_depth = work->floor + work->depth;
    summary->zones += work->end_count;
    summary->active = levels[0].children;
    summary->top_level_zones = levels[1].ended;
    summary->depth = summary->open_depth > summary->depth ? (uint32_t)summary->open_depth : summary->depth;
    while (summary->depth + 1 < summary->level_count && levels[summary->depth + 1].ended > 0)
        summary->depth++;
}

/* As if every start went a level deeper. */
static void make_levels(const step *work, thread_summary *summary)
{
    size_t needed = summary->open_depth + work->start_count + 2;
    if (needed <= summary->level_count)
        return;
    EXTEND(summary->levels, summary->level_count, summary->level_capacity, needed);
    summary->levels[0].key = summary->levels[0].name = NO_NAME;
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
        begin_step(&work, summary);
        pair_events(&work);
        add_others(stats, &work);
        make_levels(&work, summary);
        find_names(&work);
        begin_zones(stats, &work, summary);
        end_zones(stats, &work, summary->levels + work.floor);
        end_step(&work, summary);
    }
}
