#include "statistics.h"

/* In an open zone's flags: it is inside no other of its name. */
enum { OUTERMOST = 256 };

enum { MOST_OWN_STATES = 1 << 20 };

/* What one thread last did with a name. */
typedef struct name_state {
    uint32_t site_plus_one; /* `pool` holds for this site */
    uint32_t pool;
    uint32_t outermost_level;
} name_state;

uint32_t statistics_pool(statistics *stats, uint32_t group, const capture_event *event)
{
    bool is_span = event->kind == EVENT_SPAN;
    uint32_t id = pair_id(&stats->pool_ids, group, event->name);
    if (id == stats->pool_count)
        APPEND(stats->pools, stats->pool_count, stats->pool_capacity,
               (zone_pool){.min = UINT64_MAX,
                           .name = event->name,
                           .site = event->site,
                           .group = group,
                           .is_span = true});
    zone_pool *pool = &stats->pools[id];
    pool->has_many_sites |= pool->site != event->site;
    pool->has_spans |= is_span;
    pool->is_span &= is_span;
    return id;
}

static uint32_t group_of(const statistics *stats, unsigned thread, uint32_t parent_name)
{
    return stats->scope == SCOPE_CAPTURE ? 0 : stats->scope == SCOPE_THREAD ? thread : parent_name;
}

static void add_call(statistics *stats, unsigned thread, const closed_zone *call)
{
    zone_pool *pool = &stats->pools[call->key];
    if (call->flags & EVENT_CUT) {
        add_to(&pool->cut_total, call->duration);
    } else {
        histogram_add(&pool->durations, call->duration, COARSE_BITS);
        if (call->duration < pool->min) {
            pool->min = call->duration;
            pool->min_start = call->start;
            pool->min_thread = thread;
        }
    }
    if (call->duration > pool->max || pool->calls == 0) {
        pool->max = call->duration;
        pool->max_start = call->start;
        pool->max_thread = thread;
    }
    if (pool->calls++ == 0 && stats->scope == SCOPE_THREAD) {
        thread_summary *summary = &stats->threads[thread];
        APPEND(summary->pools, summary->pool_count, summary->pool_capacity, call->key);
    }
    add_to(&pool->total, call->duration);
    add_to(&pool->self, call->self);
    add_to(&pool->covered, call->flags & OUTERMOST ? call->duration : 0);
}

/* Does the same with no call, unless it sets a record or is otherwise unusual. No sum is above the total. */
TPROF_INLINE bool add_usual_call(zone_pool *pool, closed_zone call)
{
    uint64_t total;
    if (TPROF_UNLIKELY((call.flags & EVENT_CUT) || call.duration < pool->min || call.duration > pool->max ||
                       __builtin_add_overflow(pool->total, call.duration, &total) ||
                       !histogram_try_add(&pool->durations, call.duration, COARSE_BITS)))
        return false;
    pool->calls++;
    pool->total = total;
    pool->self += call.self;
    pool->covered += call.flags & OUTERMOST ? call.duration : 0;
    return true;
}

uint32_t statistics_variable(statistics *stats, unsigned thread, uint32_t name)
{
    uint32_t group = stats->scope == SCOPE_THREAD ? thread : 0,
             id = pair_id(&stats->variable_ids, group, name);
    if (id == stats->variable_count)
        APPEND(stats->variables, stats->variable_count, stats->variable_capacity,
               (variable_pool){.name = name, .group = group});
    return id;
}

static void add_variable(statistics *stats, unsigned thread, const capture_event *event)
{
    uint32_t id = statistics_variable(stats, thread, event->name);
    variable_add(&stats->variables[id].values, event);
}

static void add_span(statistics *stats, unsigned thread, const capture_event *event)
{
    closed_zone span = span_as_zone(event);
    span.key = statistics_pool(stats, group_of(stats, thread, NO_NAME), event);
    add_call(stats, thread, &span);
    add_to(&stats->pools[span.key].span_total, span.duration);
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

/* A zone is inside another of its name if the last outermost one's level still holds that name. */
TPROF_INLINE void push_zone(zone_stack *open, const capture_event *start, name_state *state)
{
    size_t outer = state->outermost_level;
    bool is_inner = outer != 0 && outer <= open->depth && open->zones[outer].name == start->name;
    zone_stack_push_within(open, start, state->pool, is_inner ? 0 : OUTERMOST);
    state->outermost_level = (uint32_t)(is_inner ? outer : open->depth);
}

static name_state *state_of(statistics *stats, unsigned thread, uint32_t name)
{
    thread_summary *summary = &stats->threads[thread];
    /* Each thread has an array of its own, while that takes little memory in all. */
    size_t wanted = name + (size_t)1;
    if (name >= summary->states.count && !summary->has_shared_states) {
        summary->has_shared_states = stats->own_state_count > summary->states.count &&
                                     stats->own_state_count + wanted > MOST_OWN_STATES;
        if (!summary->has_shared_states) {
            stats->own_state_count += wanted - summary->states.count;
            EXTEND(summary->states.by_name, summary->states.count, summary->states.capacity, wanted);
        }
    }
    if (name < summary->states.count)
        return &summary->states.by_name[name];
    size_t place = pair_place(&stats->state_places, thread, name);
    EXTEND(stats->states, stats->state_count, stats->state_capacity, place + 1);
    return &stats->states[place];
}

static void start_zone(statistics *stats, unsigned thread, const capture_event *start)
{
    thread_summary *summary = &stats->threads[thread];
    zone_stack *open = &summary->open;
    name_state *state = state_of(stats, thread, start->name);
    if (state->site_plus_one != start->site + 1 || stats->scope == SCOPE_PARENT ||
        (stats->scope == SCOPE_THREAD && stats->pools[state->pool].group != thread)) {
        uint32_t parent =
            open->depth > 0 ? name_site_of(stats->names, open->zones[open->depth].name).name : NO_NAME;
        state->pool = statistics_pool(stats, group_of(stats, thread, parent), start);
        state->site_plus_one = start->site + 1;
    }
    zone_stack_reserve(open, open->depth);
    push_zone(open, start, state);
    summary->depth += open->depth > summary->depth;
}

static void take_any_event(statistics *stats, unsigned thread, const capture_event *event)
{
    thread_summary *summary = &stats->threads[thread];
    if (event->kind == EVENT_ZONE_START) {
        start_zone(stats, thread, event);
    } else if (event->kind == EVENT_ZONE_END) {
        closed_zone call = zone_stack_pop(&summary->open, event);
        add_call(stats, thread, &call);
        summary->zones++;
        summary->top_level_zones += call.level == 1;
    } else {
        add_other(stats, thread, event, summary->open.depth);
    }
}

/* Does the same in a loop that calls nothing, and so has registers enough. Returns the event that stopped it.
 */
__attribute__((noinline)) static const capture_event *take_usual_events(zone_pool *pools,
                                                                        thread_summary *summary,
                                                                        const capture_event *first,
                                                                        const capture_event *end)
{
    zone_stack open = summary->open;
    name_state *states = summary->states.by_name;
    const capture_event *event = first;
    for (; event < end; event++) {
        if (event->kind == EVENT_ZONE_START) {
            if (TPROF_UNLIKELY(event->name >= summary->states.count || open.depth == summary->depth ||
                               states[event->name].site_plus_one != event->site + 1))
                break;
            push_zone(&open, event, &states[event->name]);
        } else {
            zone_stack popped = open;
            if (TPROF_UNLIKELY(event->kind != EVENT_ZONE_END))
                break;
            closed_zone call = zone_stack_pop(&popped, event);
            if (!add_usual_call(&pools[call.key], call))
                break;
            open = popped;
            summary->top_level_zones += open.depth == 0;
        }
    }
    summary->zones += ((size_t)(event - first) + summary->open.depth - open.depth) / 2;
    summary->open = open;
    return event;
}

void statistics_take(statistics *stats, unsigned thread, const capture_event *events, size_t count)
{
    EXTEND(stats->threads, stats->thread_count, stats->thread_capacity, thread + (size_t)1);
    thread_summary *summary = &stats->threads[thread];
    /* Such a thread has states only while it has zones open, and they may name another thread's pools. */
    bool borrows = thread >= USUAL_THREADS;
    if (borrows && summary->open.depth == 0 && stats->spare_count > 0)
        summary->states = stats->spares[--stats->spare_count];
    zone_stack_reserve(&summary->open, summary->depth); /* take_usual_events counts on that */
    bool pools_by_name = stats->scope == SCOPE_CAPTURE || (stats->scope == SCOPE_THREAD && !borrows);
    for (const capture_event *event = events, *end = events + count; event < end; event++) {
        if (pools_by_name && (event = take_usual_events(stats->pools, summary, event, end)) == end)
            break;
        take_any_event(stats, thread, event);
    }
    summary->active = summary->open.spent;
    if (borrows && summary->open.depth == 0) {
        if (summary->states.count > 0)
            APPEND(stats->spares, stats->spare_count, stats->spare_capacity, summary->states);
        summary->states = (name_states){0};
        zone_stack_trim(&summary->open);
    }
}
