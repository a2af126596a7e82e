/* Why a frame was slow. */
#include "frames.h"

#include <stdlib.h>

uint64_t frames_spike_time(frame_analysis *frames)
{
    return (uint64_t)((long double)frames_percentile(frames, 50) * SPIKE_FACTOR);
}

uint64_t frames_spike_count(frame_analysis *frames)
{
    uint64_t limit = frames_spike_time(frames);
    uint64_t ordinary = 0, most = frames->durations.count;
    while (ordinary < most) {
        uint64_t rank = most - (most - ordinary) / 2;
        if (histogram_at_rank(&frames->durations, rank) <= limit)
            ordinary = rank;
        else
            most = rank - 1;
    }
    return frames->durations.count - ordinary;
}

/* Among all whole frames, with 0 for each that lacks the name. */
static uint64_t frames_at_rank(const frame_analysis *frames, histogram *values, uint64_t rank)
{
    uint64_t lacking = frames->durations.count - values->count;
    return rank > lacking && values->count > 0 ? histogram_at_rank(values, rank - lacking) : 0;
}

static const name_history *typical(frame_analysis *frames, uint32_t name)
{
    name_history *history = &frames->history[name];
    if (history->typical_as_of != frames->durations.count) {
        uint64_t middle = percentile_rank(frames->durations.count, 50);
        history->typical_self = frames_at_rank(frames, &history->self, middle);
        history->typical_calls = frames_at_rank(frames, &history->calls, middle);
        history->typical_as_of = frames->durations.count;
    }
    return history;
}

static int by_growth(const void *left, const void *right, void *names)
{
    const zone_growth *a = left, *b = right;
    if (a->growth != b->growth)
        return COMPARE(b->growth, a->growth);
    return name_compare(name_of(names, a->zone->name), name_of(names, b->zone->name));
}

zone_growth *frame_growth(frame_analysis *frames, const frame *slow, size_t *count)
{
    zone_growth *grown = allocate(slow->zone_count, sizeof *grown);
    *count = 0;
    for (size_t i = 0; i < slow->zone_count; i++) {
        const frame_zone *zone = &slow->zones[i];
        const name_history *usual = typical(frames, zone->name);
        if (zone->self > usual->typical_self)
            grown[(*count)++] = (zone_growth){zone, usual->typical_self, usual->typical_calls,
                                              zone->self - usual->typical_self};
    }
    qsort_r(grown, *count, sizeof *grown, by_growth, frames->names);
    return grown;
}

static bool overlaps(const logged_zone *zone, const frame *slow)
{
    uint64_t end = slow->start + slow->duration;
    return (zone->start < end && zone->end > slow->start) || (zone->start >= slow->start && zone->end <= end);
}

logged_zone *frame_timeline(const frame_analysis *frames, const frame *slow, size_t *count)
{
    const zone_log *log = &frames->log;
    size_t *next = allocate(frames->thread_count + 1, sizeof *next);
    for (size_t i = 0; i < log->count; i++)
        if (overlaps(&log->zones[i], slow))
            next[log->zones[i].thread + 1]++;
    for (size_t i = 0; i < frames->thread_count; i++)
        next[i + 1] += next[i];
    *count = next[frames->thread_count];
    logged_zone *zones = allocate(*count, sizeof *zones);
    for (size_t i = 0; i < log->count; i++)
        if (overlaps(&log->zones[i], slow))
            zones[next[log->zones[i].thread]++] = log->zones[i];
    free(next);
    return zones;
}

static uint64_t time_within(const logged_zone *zone, const frame *slow)
{
    uint64_t end = slow->start + slow->duration;
    return (zone->end < end ? zone->end : end) - (zone->start > slow->start ? zone->start : slow->start);
}

static bool holds(const logged_zone *outer, const logged_zone *earlier)
{
    return outer->thread == earlier->thread && outer->level < earlier->level &&
           outer->start <= earlier->start;
}

static int by_self(const void *left, const void *right, void *names)
{
    const other_work *a = left, *b = right;
    if (a->self != b->self)
        return COMPARE(b->self, a->self);
    if (a->thread != b->thread)
        return COMPARE(a->thread, b->thread);
    return name_compare(name_of(names, a->name), name_of(names, b->name));
}

other_work *frame_other_work(const frame_analysis *frames, const frame *slow, size_t *count)
{
    size_t zone_count;
    logged_zone *zones = frame_timeline(frames, slow, &zone_count);
    other_work *work = allocate(zone_count, sizeof *work);
    pair_table ids = {0};
    /* The zones still without a parent collect at the front. */
    size_t orphans = 0;
    for (size_t i = 0; i < zone_count; i++) {
        logged_zone zone = zones[i];
        uint64_t self = time_within(&zone, slow);
        if (zone.thread == slow->thread || self == 0)
            continue;
        while (orphans > 0 && holds(&zone, &zones[orphans - 1]))
            self -= time_within(&zones[--orphans], slow);
        zones[orphans++] = zone;
        other_work *sum = &work[pair_id(&ids, zone.thread, zone.name)];
        *sum = (other_work){zone.thread, zone.name, sum->calls + 1, sum->self + self};
    }
    *count = ids.count;
    qsort_r(work, *count, sizeof *work, by_self, frames->names);
    while (*count > 0 && work[*count - 1].self == 0)
        --*count;
    pair_table_free(&ids);
    free(zones);
    return work;
}
