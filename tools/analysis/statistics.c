#include "statistics.h"

/* In an open zone's flags: it is inside no other of its label. */
enum { OUTERMOST = 256 };

/* What one thread last did with a label, which is a name or, where those are parted, a site. */
typedef struct label_state {
    uint32_t site_plus_one; /* `pool` holds for this site */
    uint32_t pool;
    uint32_t outermost_level;
} label_state;

static inline uint32_t label_of(bool parts_sites, uint32_t name, uint32_t site)
{
    return !parts_sites ? name : site != NO_SITE ? 2 * site + 1 : 2 * name;
}

static uint32_t find_pool(statistics *stats, uint32_t group, const capture_event *event)
{
    bool is_span = event->kind == EVENT_SPAN;
    uint32_t label = label_of(stats->parts_sites, event->name, event->site);
    /* Most labels have one pool, which a list of its own finds at once. */
    uint32_t id = pair_id(&stats->pool_ids, 2 * label + is_span, group);
    if (id == stats->pool_count) {
        RESERVE(stats->pools, stats->pool_capacity, stats->pool_count + 1);
        stats->pools[stats->pool_count++] = (zone_pool){
            .min = UINT64_MAX, .name = event->name, .site = event->site, .group = group, .is_span = is_span};
    }
    stats->pools[id].has_many_sites |= stats->pools[id].site != event->site;
    return id;
}

static uint32_t group_of(const statistics *stats, unsigned thread, uint32_t parent_name)
{
    return stats->scope == SCOPE_CAPTURE ? 0 : stats->scope == SCOPE_THREAD ? thread : parent_name;
}

/* For a call that is cut, the first, or the shortest or longest so far. */
static void note_unusual(statistics *stats, unsigned thread, uint32_t id, uint64_t start, uint64_t duration,
                         bool is_cut)
{
    zone_pool *pool = &stats->pools[id];
    if (is_cut) {
        add_to(&pool->cut_total, duration);
    } else if (duration < pool->min) {
        pool->min = duration;
        pool->min_start = start;
        pool->min_thread = (uint16_t)thread;
    }
    if (duration > pool->max || pool->calls == 0) {
        pool->max = duration;
        pool->max_start = start;
        pool->max_thread = (uint16_t)thread;
    }
    if (pool->calls == 0 && stats->scope == SCOPE_THREAD) {
        thread_summary *summary = &stats->threads[thread];
        RESERVE(summary->pools, summary->pool_capacity, summary->pool_count + 1);
        summary->pools[summary->pool_count++] = id;
    }
}

TPROF_INLINE void add_call(statistics *stats, unsigned thread, closed_zone call)
{
    zone_pool *pool = &stats->pools[call.key];
    bool is_cut = (call.flags & EVENT_CUT) != 0;
    if (TPROF_UNLIKELY(is_cut || call.duration < pool->min || call.duration > pool->max))
        note_unusual(stats, thread, call.key, call.start, call.duration, is_cut);
    pool->calls++;
    add_to(&pool->total, call.duration);
    add_to(&pool->self, call.self);
    add_to(&pool->covered, call.flags & OUTERMOST ? call.duration : 0);
    if (TPROF_LIKELY(!is_cut))
        histogram_add(&pool->durations, call.duration, COARSE_BITS);
}

uint32_t statistics_variable(statistics *stats, unsigned thread, uint32_t name)
{
    return pair_id(&stats->variable_ids, name, stats->scope == SCOPE_THREAD ? thread : 0);
}

static void add_variable(statistics *stats, unsigned thread, const capture_event *event)
{
    size_t id = statistics_variable(stats, thread, event->name);
    if (id == stats->variable_count) {
        RESERVE(stats->variables, stats->variable_capacity, id + 1);
        stats->variables[stats->variable_count++] =
            (variable_pool){.name = event->name, .group = stats->variable_ids.pairs[id].member};
    }
    variable_add(&stats->variables[id].values, event);
}

static void add_span(statistics *stats, unsigned thread, const capture_event *event)
{
    closed_zone span = span_as_zone(event);
    span.key = find_pool(stats, group_of(stats, thread, NO_NAME), event);
    add_call(stats, thread, span);
}

static void add_other(statistics *stats, unsigned thread, const capture_event *event, size_t depth)
{
    thread_summary *summary = &stats->threads[thread];
    if (event->kind == EVENT_VARIABLE)
        add_variable(stats, thread, event);
    else if (event->kind == EVENT_WAIT)
        add_to(&summary->wait, event->value.as_uint);
    else if (counts_lost_events(event))
        add_to(&summary->dropped_events, event->value.as_uint);
    else if (event->kind == EVENT_SPAN)
        add_span(stats, thread, event);
    summary->variables += event->kind == EVENT_VARIABLE;
    summary->marks += event->kind == EVENT_MARK;
    summary->spans += event->kind == EVENT_SPAN;
    summary->frame_boundaries += event->kind == EVENT_FRAME;
    if ((event->kind == EVENT_VARIABLE || event->kind == EVENT_MARK) && depth >= summary->point_depth)
        summary->point_depth = (uint32_t)depth + 1;
}

TPROF_INLINE label_state *state_of(statistics *stats, unsigned thread, uint32_t label, bool is_first)
{
    struct label_states *known = is_first ? &stats->first : &stats->others;
    size_t place = is_first ? label : pair_place(&stats->other_places, thread, label);
    EXTEND(known->states, known->count, known->capacity, place + 1);
    return &known->states[place];
}

TPROF_INLINE void start_zone(statistics *stats, unsigned thread, zone_stack *open, const capture_event *start,
                             bool is_usual)
{
    bool parts_sites = !is_usual && stats->parts_sites;
    uint32_t label = label_of(parts_sites, start->name, start->site);
    label_state *state = state_of(stats, thread, label, is_usual || thread == stats->first_thread);
    if (TPROF_UNLIKELY(state->site_plus_one != start->site + 1 ||
                       (!is_usual && stats->scope == SCOPE_PARENT))) {
        uint32_t parent = open->depth > 0 ? open->zones[open->depth].name : NO_NAME;
        state->pool = find_pool(stats, group_of(stats, thread, parent), start);
        state->site_plus_one = start->site + 1;
    }
    /* It is inside another of its label if the last outermost one's level still holds that label. */
    size_t outer = state->outermost_level;
    bool is_inner = outer - 1 < open->depth &&
                    label_of(parts_sites, open->zones[outer].name, open->zones[outer].site) == label;
    zone_stack_push(open, start, state->pool);
    if (!is_inner) {
        state->outermost_level = (uint32_t)open->depth;
        open->zones[open->depth].flags |= OUTERMOST;
    }
}

TPROF_INLINE void take(statistics *stats, unsigned thread, const capture_event *events, size_t count,
                       bool is_usual)
{
    thread_summary *summary = &stats->threads[thread];
    zone_stack open = summary->open;
    for (const capture_event *event = events; event < events + count; event++) {
        if (event->kind == EVENT_ZONE_START) {
            start_zone(stats, thread, &open, event, is_usual);
            if (TPROF_UNLIKELY(open.depth > summary->depth))
                summary->depth++;
        } else if (TPROF_LIKELY(event->kind == EVENT_ZONE_END)) {
            add_call(stats, thread, zone_stack_pop(&open, event));
            summary->zones++;
            if (open.depth == 0)
                summary->top_level_zones++;
        } else {
            add_other(stats, thread, event, open.depth);
        }
    }
    summary->open = open;
    summary->active = open.spent;
}

void statistics_take(statistics *stats, unsigned thread, const capture_event *events, size_t count)
{
    if (stats->thread_count == 0)
        stats->first_thread = thread;
    EXTEND(stats->threads, stats->thread_count, stats->thread_capacity, thread + (size_t)1);
    /* The constant gives the usual case a loop of its own. */
    if (thread == stats->first_thread && !stats->parts_sites && stats->scope != SCOPE_PARENT)
        take(stats, thread, events, count, true);
    else
        take(stats, thread, events, count, false);
}
