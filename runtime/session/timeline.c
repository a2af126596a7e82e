#include "track.h"

/* A step back of under a millisecond is a difference between CPUs, and time stands until the clock catches
 * up. */
static bool has_restarted(const tprof_timeline *timeline, uint64_t earlier, uint64_t later)
{
    return (int64_t)(earlier - later) > (int64_t)(timeline->clock.frequency / 1000);
}

static uint64_t time_in_epoch(const tprof_timeline *timeline, tprof_epoch epoch, uint64_t counter)
{
    bool is_before = (int64_t)(counter - epoch.counter) < 0;
    uint64_t counts = is_before ? epoch.counter - counter : counter - epoch.counter;
    uint64_t ns = counts > timeline->scale.max_elapsed ? TPROF2_MAX_TIME
                                                       : tprof_internal_scale(&timeline->scale, counts);
    if (is_before)
        return ns < epoch.time ? epoch.time - ns : 0;
    return ns < TPROF2_MAX_TIME - epoch.time ? epoch.time + ns : TPROF2_MAX_TIME;
}

void tprof_begin_timeline(tprof_timeline *timeline, tprof_clock clock)
{
    tprof_time_scale scale = tprof_internal_make_scale(clock.frequency, TPROF_NS_PER_SECOND, TPROF2_MAX_TIME);
    tprof_epoch first = {.counter = clock.read(clock.context)};
    *timeline = (tprof_timeline){clock, scale, first, first, 0, {first, first.counter, 0}};
}

void tprof_advance(tprof_timeline *timeline, tprof_position *position, uint64_t counter)
{
    tprof_epoch *newest = &timeline->epoch;
    bool is_restart = has_restarted(timeline, position->counter, counter);
    if (is_restart && position->epoch.number == newest->number) {
        timeline->earlier_epoch = *newest;
        *newest = (tprof_epoch){counter, timeline->latest, newest->number + 1};
    }
    if (is_restart || position->epoch.number == newest->number)
        position->epoch = *newest;
    uint64_t time = time_in_epoch(timeline, position->epoch, counter);

    /* The first to meet a restart may not have seen all that came before it, nor the first reading after it.
     */
    if (position->epoch.number != newest->number && time > newest->time)
        newest->time = time;
    if (is_restart && time < position->time)
        position->epoch = *newest = (tprof_epoch){counter, position->time, newest->number};
    position->counter = counter;
    position->time = time > position->time ? time : position->time;
    timeline->latest = time > timeline->latest ? time : timeline->latest;
}

void tprof_refresh_timeline(tprof_timeline *timeline)
{
    tprof_position *now = &timeline->now;
    if (now->epoch.number != timeline->epoch.number)
        *now = (tprof_position){timeline->epoch, timeline->epoch.counter, now->time};
    tprof_advance(timeline, now, timeline->clock.read(timeline->clock.context));
}

/* From `nearby` to the closest reading that has the word's bits, either way. */
static int64_t offset_of_word(uint64_t word, uint64_t nearby)
{
    const uint64_t half = UINT64_C(1) << (63 - TPROF_TAG_BITS);
    return (int64_t)tprof_counts_after(word, nearby - half) - (int64_t)half;
}

/* It is close to the thread's last reading, or else, after a long sleep or a restart, to the writer's. */
uint64_t tprof_counter_of_word(const tprof_timeline *timeline, const tprof_position *position, uint64_t word)
{
    int64_t from_last = offset_of_word(word, position->counter),
            from_now = offset_of_word(word, timeline->now.counter);
    bool is_near_last = (from_last < 0 ? -from_last : from_last) <= (from_now < 0 ? -from_now : from_now);
    return is_near_last ? position->counter + (uint64_t)from_last
                        : timeline->now.counter + (uint64_t)from_now;
}

bool tprof_is_in_step(const tprof_timeline *timeline, const tprof_position *position)
{
    return position->time == time_in_epoch(timeline, position->epoch, position->counter) &&
           position->time < TPROF2_MAX_TIME / 2;
}

uint64_t tprof_time_before(const tprof_timeline *timeline, const tprof_position *position, uint64_t counter)
{
    bool is_earlier_epoch = has_restarted(timeline, counter, position->counter);
    uint64_t time =
        time_in_epoch(timeline, is_earlier_epoch ? timeline->earlier_epoch : position->epoch, counter);
    return time < position->time ? time : position->time;
}
