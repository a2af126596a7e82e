/* A thread's frames are cut into blocks. Noise only adds time, so a block's level is its lower quartile. A
 * step and a slope are both fitted to the levels, and to the parts on each side of a step in turn. */
#include "frames.h"

#include <math.h>

enum { LEAST_LASTING_FRAMES = 10, LONGEST_STEP = 2 /* blocks: one may hold both levels */ };

#define LEAST_CHANGE_FACTOR 1.3
#define SAME_LEVEL_FACTOR 1.05
#define LONE_BLOCK_FACTOR 2 /* a block that stands out from both neighbours by less is noise */

/* From the last block of one level to the first of the next. */
typedef struct climb {
    size_t from, to;
    bool is_up;
} climb;

/* Levels are logarithms, so that rises add up. */
typedef struct block_series {
    const frame_track *track;
    size_t count;
    double levels[MOST_CHANGES];
    double least_rise; /* of a change, with the usual noise from one block to the next */
    climb climbs[MOST_CHANGES];
    size_t climb_count;
} block_series;

static quartiles quartiles_of(const frame *first, const frame *end, unsigned bits)
{
    histogram times = {0};
    for (const frame *one = first; one < end; one++)
        if (one->flags == 0)
            histogram_add(&times, busy_time(one), bits);
    quartiles found = {histogram_percentile(&times, 25, 0, UINT64_MAX),
                       histogram_percentile(&times, 50, 0, UINT64_MAX),
                       histogram_percentile(&times, 75, 0, UINT64_MAX)};
    histogram_free(&times);
    return found;
}

quartiles busy_quartiles(const frame *first, const frame *end)
{
    return quartiles_of(first, end, FINE_BITS);
}

static const frame *block_start(const block_series *blocks, size_t block)
{
    return blocks->track->frames + blocks->track->count * block / blocks->count;
}

static double level_of(uint64_t time)
{
    return log((double)time + 1);
}

static double smoothed(double level, double one_side, double other_side)
{
    double median = fmax(fmin(level, one_side), fmin(fmax(level, one_side), other_side));
    return fabs(level - median) < log(LONE_BLOCK_FACTOR) ? median : level;
}

static void find_levels(block_series *blocks)
{
    double raw[MOST_CHANGES], steps[MOST_CHANGES], *levels = blocks->levels;
    size_t last = blocks->count - 1;
    for (size_t i = 0; i <= last; i++) {
        levels[i] = raw[i] =
            level_of(quartiles_of(block_start(blocks, i), block_start(blocks, i + 1), COARSE_BITS).low);
        steps[i] = i > 0 ? fabs(raw[i] - raw[i - 1]) : 0;
    }
    blocks->least_rise = log(LEAST_CHANGE_FACTOR) + median_of(steps, blocks->count);
    for (size_t i = 1; i < last; i++)
        levels[i] = smoothed(raw[i], raw[i - 1], raw[i + 1]);
    /* Tukey's rule for the ends: the missing neighbour continues the slope. */
    if (last > 2) {
        levels[0] = smoothed(raw[0], levels[1], 3 * levels[1] - 2 * levels[2]);
        levels[last] = smoothed(raw[last], levels[last - 1], 3 * levels[last - 1] - 2 * levels[last - 2]);
    }
}

/* One that goes on from the last is part of it. */
static void add_climb(block_series *blocks, climb next)
{
    climb *last = blocks->climb_count > 0 ? &blocks->climbs[blocks->climb_count - 1] : NULL;
    if (last != NULL && last->to >= next.from && last->is_up == next.is_up)
        last->to = next.to;
    else
        blocks->climbs[blocks->climb_count++] = next;
}

/* By least squares. */
typedef struct fit {
    double rise;
    double gain; /* how much of the levels' variance it explains */
    size_t cut;  /* a step's first block */
} fit;

static void find_climbs(block_series *blocks, size_t first, size_t end)
{
    const double *levels = blocks->levels;
    double count = (double)(end - first), middle = (double)(first + end - 1) / 2, mean = 0;
    if (count < 2)
        return;
    for (size_t i = first; i < end; i++)
        mean += levels[i] / count;
    double variance = 0, moment = 0, spread = 0, left = 0;
    fit step = {.cut = first + 1};
    for (size_t i = first; i < end; left += levels[i++] - mean) {
        double before = (double)(i - first),
               rise = i > first ? -left * count / (before * (count - before)) : 0;
        step = -left * rise > step.gain ? (fit){rise, -left * rise, i} : step;
        variance += pow(levels[i] - mean, 2);
        moment += (levels[i] - mean) * ((double)i - middle);
        spread += pow((double)i - middle, 2);
    }
    fit slope = {.rise = moment / spread * (count - 1), .gain = moment * moment / spread};
    /* The mean hides a short burst. */
    double jump = levels[step.cut] - levels[step.cut - 1];
    bool is_step = fmax(fabs(step.rise), fabs(jump)) >= blocks->least_rise;
    if (fabs(slope.rise) >= blocks->least_rise && slope.gain > (is_step ? step.gain : variance / 2)) {
        size_t from = first;
        while (from + 2 < end && fabs(levels[from + 1] - levels[first]) < log(SAME_LEVEL_FACTOR))
            from++;
        add_climb(blocks, (climb){from, end - 1, slope.rise > 0});
        return;
    }
    find_climbs(blocks, first, step.cut);
    if (is_step)
        add_climb(blocks, (climb){step.cut - 1, step.cut, step.rise > 0});
    find_climbs(blocks, step.cut, end);
}

static bool is_gradual(climb way)
{
    return way.to > way.from + LONGEST_STEP;
}

/* Evenly spread, among those that noise did not lengthen. The first is the nearest to the median. */
static frame_sample sample_of(const frame *first, const frame *end, quartiles times)
{
    frame_sample sample = {.count = 0};
    for (size_t part = 0, count = (size_t)(end - first); part < MOST_SAMPLES; part++) {
        const frame *best = NULL;
        for (const frame *one = first + count * part / MOST_SAMPLES;
             one < first + count * (part + 1) / MOST_SAMPLES; one++)
            if (one->flags == 0 && busy_time(one) <= times.median &&
                (best == NULL || busy_time(one) > busy_time(best)))
                best = one;
        if (best == NULL)
            continue;
        bool is_nearest = sample.count == 0 || busy_time(best) > busy_time(sample.frames[0]);
        sample.frames[sample.count++] = is_nearest ? sample.frames[0] : best;
        sample.frames[0] = is_nearest ? best : sample.frames[0];
    }
    return sample;
}

/* Where the running median is halfway. For a slope, where it begins. */
static const frame *place_of(const block_series *blocks, climb way, uint64_t before, uint64_t after)
{
    if (is_gradual(way))
        return block_start(blocks, way.from + 1);
    double halfway = (level_of(before) + level_of(after)) / 2;
    const frame *at = block_start(blocks, way.from), *last = block_start(blocks, way.to + 1) - 1;
    while (at < last && (level_of(at->typical) > halfway) != (after > before))
        at++;
    return at;
}

/* Its sides reach from block `first` to before block `end`. Returns false if they are not clearly apart. */
static bool measure_change(frame_analysis *frames, const block_series *blocks, size_t first, climb way,
                           size_t end, lasting_change *change)
{
    const frame *edges[] = {block_start(blocks, first), block_start(blocks, way.from + 1),
                            block_start(blocks, way.to), block_start(blocks, end)};
    quartiles before = busy_quartiles(edges[0], edges[1]), after = busy_quartiles(edges[2], edges[3]);
    frame_sample earlier = sample_of(edges[0], edges[1], before),
                 later = sample_of(edges[2], edges[3], after);
    bool is_slower = way.is_up;
    quartiles slow = is_slower ? after : before, fast = is_slower ? before : after;
    /* The sides of a slope are too short to be clear of each other, and all the blocks between vouch for it.
     */
    if (slow.low <= (is_gradual(way) ? fast.low : fast.high) || earlier.count == 0 || later.count == 0 ||
        level_of(slow.median) - level_of(fast.median) < log(LEAST_CHANGE_FACTOR))
        return false;
    *change =
        (lasting_change){.at = place_of(blocks, way, before.median, after.median),
                         .is_gradual = is_gradual(way),
                         .example = is_slower ? later.frames[0] : earlier.frames[0],
                         .before = before.median,
                         .after = after.median,
                         .at_last = busy_quartiles(edges[2] + (edges[3] - edges[2]) / 2, edges[3]).median};
    if (can_explain(frames))
        change->why =
            explain_difference(frames, is_slower ? &later : &earlier, is_slower ? &earlier : &later);
    return true;
}

size_t find_changes(frame_analysis *frames, const frame_track *track, lasting_change *changes)
{
    block_series blocks = {track, .count = lesser(track->count / LEAST_LASTING_FRAMES, MOST_CHANGES)};
    if (blocks.count < 2)
        return 0;
    find_levels(&blocks);
    find_climbs(&blocks, 0, blocks.count);
    size_t count = 0;
    for (const climb *way = blocks.climbs, *end = way + blocks.climb_count; way < end; way++)
        count += measure_change(frames, &blocks, way > blocks.climbs ? way[-1].to : 0, *way,
                                way + 1 < end ? way[1].from + 1 : blocks.count, &changes[count]);
    return count;
}
