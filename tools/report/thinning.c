#include "parts.h"

#include <math.h>
#include <stdlib.h>
#include <zlib.h>

typedef struct rounding {
    packed_events *rounded;
    uint64_t unit;
    bool has_changed;
} rounding;

static void round_event(void *context, unsigned thread, const capture_event *event)
{
    rounding *state = context;
    bool has_duration = event->kind == EVENT_SPAN || event->kind == EVENT_WAIT;
    uint64_t start = event->time - (has_duration ? event->value.as_uint : 0);
    capture_event rounded = *event;
    rounded.time /= state->unit;
    if (has_duration)
        rounded.value.as_uint = rounded.time - start / state->unit;
    state->has_changed |= event->time % state->unit != 0 || start % state->unit != 0;
    pack_events(state->rounded, thread, &rounded, 1);
}

bool round_events(packed_events *rounded, const packed_events *all, uint64_t unit)
{
    rounding state = {rounded, unit, false};
    replay_events(all, round_event, &state);
    packed_events_finish(rounded);
    return state.has_changed;
}

/* Thinning reads the events twice: a survey counts them, and then those that there is room for are kept. */

enum {
    DURATION_CLASSES = 65, /* by their number of bits */
    OUTSIDE_SHARE = 16,    /* this part of the allowance goes to calls outside the windows */
    MOST_PLOTS = 128,      /* variables whose extremes are kept */
    MARK_SORTS = 16,
    ALLOWANCE_A_STRETCH = 3000
};

typedef struct tally {
    uint64_t total, by_class[DURATION_CLASSES];
    uint64_t *shortest;
} tally;

/* Of one variable, or one sort of mark, in one stretch of the capture. */
typedef struct extremes {
    double least, most;
    bool wants_least, wants_most;
} extremes;

typedef struct thinned_name {
    uint64_t longest;
    bool wants_longest;
    uint8_t plot_plus_one;
} thinned_name;

typedef struct thinned_thread {
    zone_stack open;
    size_t kept_depth; /* of the open zones whose starts are packed */
} thinned_thread;

typedef struct thinner {
    thinning *plan;
    packed_events *kept; /* NULL during the survey */
    tally *tallies;      /* for each window, and last for the time outside them */
    size_t window;       /* the first that ends at or after the latest event */
    extremes *stretches;
    size_t stretch_count, plot_count;
    thinned_name *names;
    thinned_thread *threads;
    size_t thread_count, thread_capacity;
} thinner;

static int by_start(const void *left, const void *right)
{
    return COMPARE(((const window *)left)->start, ((const window *)right)->start);
}

static void merge_windows(thinning *plan)
{
    if (plan->window_count == 0)
        return;
    qsort(plan->windows, plan->window_count, sizeof *plan->windows, by_start);
    window *last = plan->windows;
    for (const window *next = last + 1; next < plan->windows + plan->window_count; next++) {
        if (next->start > last->end)
            *++last = *next;
        else if (next->end > last->end)
            last->end = next->end;
    }
    plan->window_count = (size_t)(last - plan->windows) + 1;
}

/* NULL for what crosses the edge of a window. */
static tally *tally_for(thinner *state, uint64_t start, uint64_t end)
{
    const window *windows = state->plan->windows;
    size_t count = state->plan->window_count, at = state->window;
    while (at < count && windows[at].end < end)
        at++;
    while (at > 0 && windows[at - 1].end >= end)
        at--;
    state->window = at;
    if (at < count && windows[at].start <= end)
        return windows[at].start <= start ? &state->tallies[at] : NULL;
    return at > 0 && windows[at - 1].end >= start ? NULL : &state->tallies[count];
}

/* Each `judge_` notes an item during the survey, and afterwards returns whether to keep it. */
static bool judge_duration(thinner *state, uint64_t end, uint64_t duration)
{
    tally *counted = tally_for(state, end - duration, end);
    if (counted == NULL)
        return true;
    if (state->kept != NULL)
        return duration >= *counted->shortest;
    counted->total++;
    counted->by_class[duration > 0 ? 64 - __builtin_clzll(duration) : 0]++;
    return false;
}

static bool judge_call(thinner *state, uint32_t name, uint64_t end, uint64_t duration)
{
    thinned_name *known = &state->names[name];
    if (duration > known->longest)
        known->longest = duration;
    if (state->kept != NULL && known->wants_longest && duration == known->longest) {
        known->wants_longest = false;
        return true;
    }
    return judge_duration(state, end, duration);
}

static bool judge_extreme(thinner *state, size_t plot, uint64_t time, double number)
{
    const thinning *plan = state->plan;
    if (state->stretch_count == 0 || !isfinite(number))
        return false;
    size_t stretch =
        (time - plan->first_time) / ((plan->last_time - plan->first_time) / state->stretch_count + 1);
    extremes *seen = &state->stretches[plot * state->stretch_count + stretch];
    if (state->kept == NULL) {
        *seen = (extremes){seen->wants_least ? fmin(seen->least, number) : number,
                           seen->wants_most ? fmax(seen->most, number) : number, true, true};
        return false;
    }
    bool is_least = seen->wants_least && number == seen->least,
         is_most = seen->wants_most && number == seen->most;
    seen->wants_least &= !is_least;
    seen->wants_most &= !is_most;
    return is_least || is_most;
}

static bool judge_instant(thinner *state, const capture_event *event)
{
    bool is_extreme = false;
    if (event->kind == EVENT_VARIABLE) {
        uint8_t *plot_plus_one = &state->names[event->name].plot_plus_one;
        if (*plot_plus_one == 0 && state->plot_count < MOST_PLOTS)
            *plot_plus_one = (uint8_t)++state->plot_count;
        is_extreme = *plot_plus_one > 0 && judge_extreme(state, MARK_SORTS + *plot_plus_one - 1U, event->time,
                                                         value_as_double(event->type, event->value));
    } else {
        uint64_t hash = event->kind == EVENT_MARK ? crc32(0, event->text, event->text_size) : 0;
        is_extreme = judge_extreme(state, hash % MARK_SORTS, event->time, 0);
    }
    return judge_duration(state, event->time, 0) || is_extreme;
}

static void keep(thinner *state, unsigned thread, const capture_event *event)
{
    thinned_thread *own = &state->threads[thread];
    while (own->kept_depth < own->open.depth) {
        const open_zone *zone = &own->open.zones[++own->kept_depth];
        capture_event start = {
            .time = zone->start, .name = zone->name, .kind = EVENT_ZONE_START, .flags = (uint8_t)zone->flags};
        pack_events(state->kept, thread, &start, 1);
    }
    pack_events(state->kept, thread, event, 1);
    own->kept_depth -= event->kind == EVENT_ZONE_END;
}

static void thin_event(void *context, unsigned thread, const capture_event *event)
{
    thinner *state = context;
    EXTEND(state->threads, state->thread_count, state->thread_capacity, thread + (size_t)1);
    thinned_thread *own = &state->threads[thread];
    bool is_kept = false;
    if (event->kind == EVENT_ZONE_START) {
        zone_stack_push(&own->open, event, 0);
    } else if (event->kind == EVENT_ZONE_END) {
        const open_zone *zone = &own->open.zones[own->open.depth];
        is_kept = judge_call(state, zone->name, event->time, event->time - zone->start) ||
                  own->kept_depth == own->open.depth;
    } else if (event->kind == EVENT_SPAN || event->kind == EVENT_WAIT) {
        is_kept = judge_call(state, event->name, event->time, event->value.as_uint);
    } else {
        is_kept = judge_instant(state, event);
    }
    if (is_kept && state->kept != NULL)
        keep(state, thread, event);
    own->open.depth -= event->kind == EVENT_ZONE_END;
    zone_stack_trim(&own->open);
}

/* Sets the least duration that leaves at most `room` items. Returns how many it leaves. */
static uint64_t fit(tally *counted, uint64_t room)
{
    uint64_t left = counted->total;
    size_t class = 0;
    for (; left > room; class ++)
        left -= counted->by_class[class];
    *counted->shortest = class > 0 ? UINT64_C(1) << (class - 1) : 0;
    return left;
}

static int by_total(const void *left, const void *right)
{
    return COMPARE(((const tally *)left)->total, ((const tally *)right)->total);
}

/* The windows have equal shares, and what the emptier ones do not need goes to the rest. */
static void share_allowance(thinner *state)
{
    const thinning *plan = state->plan;
    size_t count = plan->window_count;
    uint64_t room = plan->allowance - fit(&state->tallies[count], plan->allowance / OUTSIDE_SHARE);
    tally *sorted = memcpy(allocate(count + 1, sizeof *sorted), state->tallies, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, by_total);
    for (size_t i = 0; i < count; i++)
        room -= fit(&sorted[i], room / (count - i));
    free(sorted);
}

void thin_events(packed_events *kept, const packed_events *all, thinning *plan)
{
    merge_windows(plan);
    thinner state = {.plan = plan,
                     .tallies = allocate(plan->window_count + 1, sizeof(tally)),
                     .stretch_count = plan->allowance / ALLOWANCE_A_STRETCH,
                     .names = allocate(all->name_count + 1, sizeof(thinned_name))};
    state.stretches = allocate((MARK_SORTS + MOST_PLOTS) * state.stretch_count + 1, sizeof(extremes));
    for (size_t i = 0; i <= plan->window_count; i++)
        state.tallies[i].shortest = i < plan->window_count ? &plan->windows[i].shortest : &plan->shortest;
    for (size_t i = 0; i < plan->leading_count; i++)
        state.names[plan->leading_names[i]].wants_longest = true;

    replay_events(all, thin_event, &state);
    share_allowance(&state);
    state.kept = kept;
    replay_events(all, thin_event, &state);
    packed_events_finish(kept);

    for (size_t i = 0; i < state.thread_count; i++)
        free(state.threads[i].open.zones);
    free(state.threads);
    free(state.names);
    free(state.stretches);
    free(state.tallies);
}
