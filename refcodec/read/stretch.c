#include "stretch.h"

enum {
    GUESS_STEPS = 4,
    GUESS_TRIES = 2 * TPROF_MAX_EVENT_SIZE,
    LEAST_LANE_SIZE = 512,
    MOST_ROUNDS = 512 /* so many groups fit in a sum of 16 bits */
};

/* What changes with every step, apart from the stretch so that it can live in registers. */
typedef struct stretch_lane {
    const uint8_t *at;
    uint64_t gap_sums;
    int64_t depth;
    int64_t lowest_depth;
} stretch_lane;

TPROF_INLINE void change_lane_depth(stretch_lane *lane, int64_t change)
{
    lane->depth += change;
    lane->lowest_depth = lane->depth < lane->lowest_depth ? lane->depth : lane->lowest_depth;
}

/* The last of the fewest groups is not 0. With no groups this looks at the ID byte, which passes. */
TPROF_INLINE bool has_fewest_groups(const uint8_t *at, size_t count)
{
    return at[count] != 0x80;
}

/* A gap's groups are not joined, but added up each in 16 bits of its own: groups 0, 2, 1 and 3. */
TPROF_INLINE uint64_t spread_gap_groups(uint64_t groups)
{
    return groups * (1 + (1 << 24)) & UINT64_C(0x007f007f007f007f);
}

TPROF_INLINE uint64_t join_gap_sums(uint64_t sums)
{
    return (sums & 0xffff) + ((sums >> 16 & 0xffff) << 14) + ((sums >> 32 & 0xffff) << 7) +
           (sums >> 48 << 21);
}

/* tprof_read_zone_event, for canonical events with gaps of up to four groups. Those cannot make the time
 * wrap, so it is checked once, at the end. */
TPROF_INLINE bool step_over_zone_event(stretch_lane *lane)
{
    const uint8_t *at = lane->at;
    size_t id_byte = at[0];
    size_t count = id_byte >> TPROF_ID_BITS;
    uint64_t groups = tprof_clear_marks(tprof_load_word(at + 1), count);
    tprof_event event;
    event.size = 1 + count;
    if (TPROF_UNLIKELY(!tprof_is_zone_event(id_byte)) || TPROF_UNLIKELY(groups & ~TPROF_FOUR_GROUPS) ||
        TPROF_UNLIKELY(!has_fewest_groups(at, count)) || !tprof_read_zone_name(at, &event))
        return false;
    lane->at += event.size;
    lane->gap_sums += spread_gap_groups(groups);
    change_lane_depth(lane, 2 * (int64_t)(id_byte & TPROF_ZONE_START) - 1);
    return true;
}

/* Any canonical event, with its name if it takes one. Bytes 0x00 in names are left to a later pass. */
static bool step_over_any_event(tprof_internal_stretch *stretch, const uint8_t *end)
{
    const uint8_t *at = stretch->end;
    tprof_event event;
    if (tprof_read_event(at, (size_t)(end - at), stretch->time, &event) != TPROF_OK ||
        event.id == TPROF_INFO || !has_fewest_groups(at, event.gap_groups))
        return false;
    at += event.size;
    if (tprof_takes_name(event.id)) {
        tprof_event name;
        if (tprof_read_event(at, (size_t)(end - at), 0, &name) != TPROF_OK || at[0] != TPROF_INFO)
            return false;
        at += name.size;
        stretch->event_count++;
    }
    if (event.id == TPROF_CHECKPOINT && stretch->checkpoint_count++ == 0)
        stretch->latest_start = event.time - stretch->time;
    stretch->depth_change += (event.id == TPROF_ZONE_START) - (event.id == TPROF_ZONE_END);
    if (stretch->depth_change < stretch->lowest_depth)
        stretch->lowest_depth = stretch->depth_change;
    stretch->event_count++;
    stretch->time = event.time;
    stretch->end = at;
    return true;
}

const uint8_t *tprof_internal_guess_start(const uint8_t *at, const uint8_t *end)
{
    /* A wrong start that survives a few steps has most likely fallen in with the right reading. */
    for (size_t skipped = 0; skipped < GUESS_TRIES && skipped < (size_t)(end - at); skipped++) {
        tprof_internal_stretch trial = {.end = at + skipped};
        size_t steps = 0;
        while (steps < GUESS_STEPS && step_over_any_event(&trial, end))
            steps++;
        if (steps == GUESS_STEPS)
            return trial.end;
    }
    return at;
}

TPROF_INLINE stretch_lane enter_lane(const tprof_internal_stretch *stretch)
{
    return (stretch_lane){stretch->end, 0, stretch->depth_change, stretch->lowest_depth};
}

/* Each ZoneStart brought its name, and the change in depth tells how many steps were ZoneStarts. */
TPROF_INLINE void leave_lane(tprof_internal_stretch *stretch, const stretch_lane *lane, int64_t steps)
{
    stretch->event_count += (uint64_t)(steps + (steps + lane->depth - stretch->depth_change) / 2);
    stretch->end = lane->at;
    stretch->time += join_gap_sums(lane->gap_sums);
    stretch->depth_change = lane->depth;
    stretch->lowest_depth = lane->lowest_depth;
}

/* Steps through `count` stretches in turn until one reaches its limit or holds something other than a
 * zone event, and returns which. It may also stop early, and returns 0 then. */
TPROF_INLINE size_t run_lanes(tprof_internal_stretch *stretches, const uint8_t *const *limits, size_t count)
{
    stretch_lane lanes[TPROF_INTERNAL_LANES];
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        lanes[i] = enter_lane(&stretches[i]);
    size_t stopped = 0;
    int64_t rounds = 0;
    for (; rounds < MOST_ROUNDS; rounds++) {
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++) {
            if (TPROF_UNLIKELY(lanes[i].at >= limits[i] || !step_over_zone_event(&lanes[i]))) {
                stopped = i;
                goto leave;
            }
        }
    }
leave:
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        leave_lane(&stretches[i], &lanes[i], rounds + (i < stopped));
    return stopped;
}

TPROF_INLINE uint64_t count_zero_bytes(const uint8_t *at, const uint8_t *end)
{
    uint64_t count = 0;
    while (end - at >= 64) { /* in columns of narrow sums, which compilers vectorize */
        uint8_t sums[16] = {0};
        for (size_t rows = 0; rows < UINT8_MAX / 4 && end - at >= 64; rows++, at += 64)
            for (size_t i = 0; i < 16; i++)
                sums[i] = (uint8_t)(sums[i] + (at[i] == 0) + (at[i + 16] == 0) + (at[i + 32] == 0) +
                                    (at[i + 48] == 0));
        for (size_t i = 0; i < 16; i++)
            count += sums[i];
    }
    for (; at < end; at++)
        count += *at == 0;
    return count;
}

TPROF_INLINE void finish_stretch(tprof_internal_stretch *stretch, const uint8_t *fast_limit,
                                 const uint8_t *limit, const uint8_t *end)
{
    do
        run_lanes(stretch, &fast_limit, 1);
    while (stretch->end < limit && step_over_any_event(stretch, end));
    if (stretch->checkpoint_count == 0)
        stretch->latest_start = TPROF_MAX_TIME - stretch->time;
    /* Any 0x00 but a checkpoint's is an empty name's length, or lies in a name. */
    if (count_zero_bytes(stretch->begin, stretch->end) != stretch->checkpoint_count ||
        stretch->time > TPROF_MAX_TIME)
        stretch->end = stretch->begin;
}

void tprof_internal_read_block(const uint8_t *begin, const uint8_t *limit, const uint8_t *end,
                               tprof_internal_block *block)
{
    tprof_internal_stretch *stretches = block->stretches;
    size_t lane_size = limit > begin ? (size_t)(limit - begin) / TPROF_INTERNAL_LANES : 0;
    const uint8_t *last_fast =
        (size_t)(end - begin) > TPROF_NAMED_EVENT_ROOM ? end - TPROF_NAMED_EVENT_ROOM : begin;
    const uint8_t *limits[TPROF_INTERNAL_LANES];
    const uint8_t *fast_limits[TPROF_INTERNAL_LANES];
    for (size_t i = 0; i < TPROF_INTERNAL_LANES; i++) {
        const uint8_t *from = i == 0 ? begin : limits[i - 1];
        bool is_last = i + 1 == TPROF_INTERNAL_LANES || lane_size < LEAST_LANE_SIZE;
        stretches[i] = (tprof_internal_stretch){.begin = from, .end = from};
        limits[i] = is_last ? limit : tprof_internal_guess_start(begin + (i + 1) * lane_size, end);
        fast_limits[i] = limits[i] < last_fast ? limits[i] : last_fast;
    }
    block->limit = limit;
    size_t stopped;
    do
        stopped = run_lanes(stretches, fast_limits, TPROF_INTERNAL_LANES);
    while (stretches[stopped].end < fast_limits[stopped] && step_over_any_event(&stretches[stopped], end));
    for (size_t i = 0; i < TPROF_INTERNAL_LANES; i++)
        finish_stretch(&stretches[i], fast_limits[i], limits[i], end);
}
