/* The running median is cut wherever that best parts it into levels. Neighbouring levels that are alike are
 * then joined again, and the cuts that remain are the changes. */
#include "frames.h"

#include <math.h>

enum { MOST_POINTS = 512, LEAST_LASTING_FRAMES = 10 };

#define LEAST_CHANGE_FACTOR 1.3

typedef struct level {
    size_t first, end; /* points */
    double median;
} level;

/* Each point is the logarithm of the running median at one of some evenly spaced frames. */
typedef struct series {
    const frame_track *track;
    size_t stride, least_length;
    double points[MOST_POINTS];
    level levels[MOST_CHANGES];
    size_t level_count;
} series;

static int by_value(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}

static level level_of(const series *all, size_t first, size_t end)
{
    double sorted[MOST_POINTS];
    memcpy(sorted, all->points + first, (end - first) * sizeof *sorted);
    qsort(sorted, end - first, sizeof *sorted, by_value);
    return (level){first, end, sorted[(end - first) / 2]};
}

static void cut(series *all, size_t first, size_t end)
{
    double total = 0, left = 0, best_gain = 0;
    size_t best = 0;
    for (size_t i = first; i < end; i++)
        total += all->points[i] - all->points[first];
    for (size_t at = first + 1; at + all->least_length <= end; at++) {
        left += all->points[at - 1] - all->points[first];
        double before = (double)(at - first), after = (double)(end - at);
        double step = (total - left) / after - left / before, gain = step * step * before * after;
        if (at >= first + all->least_length && gain > best_gain) {
            best_gain = gain;
            best = at;
        }
    }
    if (best == 0) {
        all->levels[all->level_count++] = level_of(all, first, end);
        return;
    }
    cut(all, first, best);
    cut(all, best, end);
}

static double step_after(const level *one)
{
    return one[1].median - one->median;
}

static void join_like_levels(series *all)
{
    while (all->level_count > 1) {
        level *least = all->levels, *last = all->levels + all->level_count - 1;
        for (level *one = least; one < last; one++)
            least = fabs(step_after(one)) < fabs(step_after(least)) ? one : least;
        if (fabs(step_after(least)) >= log(LEAST_CHANGE_FACTOR))
            return;
        *least = level_of(all, least->first, least[1].end);
        memmove(least + 1, least + 2, (size_t)(last - least - 1) * sizeof *least);
        all->level_count--;
    }
}

/* Less than half of the step after the level is made near the cut. */
static bool is_gradual(const series *all, const level *one)
{
    size_t reach = (all->least_length + 1) / 2;
    return (all->points[one->end + reach - 1] - all->points[one->end - reach]) / step_after(one) < 0.5;
}

static frame_sample sample_of(const series *all, const level *one)
{
    frame_sample sample = {.count = 0};
    size_t first = one->first * all->stride, length = (one->end - 1 - one->first) * all->stride + 1;
    for (size_t i = 0; i < MOST_SAMPLES; i++) {
        const frame *taken = &all->track->frames[first + length * (2 * i + 1) / (2 * (size_t)MOST_SAMPLES)];
        if (taken->flags == 0)
            sample.frames[sample.count++] = taken;
    }
    return sample;
}

typedef struct quartiles {
    uint64_t low, median, high;
} quartiles;

/* Of the whole frames from one point to another. None is 0. */
static quartiles times_of(const series *all, size_t first, size_t end)
{
    histogram times = {0};
    for (size_t i = first * all->stride; i < end * all->stride; i++)
        if (all->track->frames[i].flags == 0)
            histogram_add(&times, all->track->frames[i].duration, FINE_BITS);
    if (times.count == 0)
        return (quartiles){1, 1, 1};
    quartiles found = {histogram_percentile(&times, 25, 1, UINT64_MAX),
                       histogram_percentile(&times, 50, 1, UINT64_MAX),
                       histogram_percentile(&times, 75, 1, UINT64_MAX)};
    histogram_free(&times);
    return found;
}

/* The first frame since the level's last point at which the running median is nearer the next level. */
static const frame *frame_after(const series *all, const level *one)
{
    const frame *at = &all->track->frames[(one->end - 1) * all->stride + 1], *last = at + all->stride - 1;
    while (at < last && (log((double)at->typical) - one->median) / step_after(one) < 0.5)
        at++;
    return at;
}

/* Returns false if the frames vary so much that the two levels are not clearly apart. */
static bool find_change(frame_explainer *explainer, const series *all, const level *before,
                        const level *after, lasting_change *change)
{
    bool is_slower = after->median > before->median;
    const level *slower = is_slower ? after : before, *faster = is_slower ? before : after;
    quartiles slow = times_of(all, slower->first, slower->end),
              fast = times_of(all, faster->first, faster->end);
    if (slow.low <= fast.high)
        return false;
    *change = (lasting_change){.at = frame_after(all, before),
                               .before = is_slower ? fast.median : slow.median,
                               .after = is_slower ? slow.median : fast.median,
                               .at_last = times_of(all, (after->first + after->end) / 2, after->end).median,
                               .is_gradual = after > before + 1 || is_gradual(all, before)};
    if (can_explain(explainer)) {
        frame_sample slow_frames = sample_of(all, slower), fast_frames = sample_of(all, faster);
        frame_explanation found =
            explain_difference(explainer, &slow_frames, &fast_frames, slow.median - fast.median);
        change->is_not_running = found.is_not_running;
        if (found.notable_count > 0 && !found.is_not_running)
            change->why = found.grown[0];
    }
    return true;
}

size_t find_changes(frame_explainer *explainer, const frame_track *track, lasting_change *changes)
{
    if (track->count < 2 * (size_t)LEAST_LASTING_FRAMES)
        return 0;
    series all = {.track = track, .stride = (track->count + MOST_POINTS - 1) / MOST_POINTS};
    size_t point_count = track->count / all.stride, count = 0;
    for (size_t i = 0; i < point_count; i++)
        all.points[i] = log(fmax((double)track->frames[i * all.stride].typical, 1));
    all.least_length = (point_count + MOST_CHANGES - 1) / MOST_CHANGES;
    all.least_length = all.least_length > LEAST_LASTING_FRAMES ? all.least_length : LEAST_LASTING_FRAMES;
    cut(&all, 0, point_count);
    join_like_levels(&all);
    const level *last = all.levels + all.level_count - 1;
    for (const level *before = all.levels, *after; before < last; before = after) {
        /* A slope comes out as a flight of steps. */
        for (after = before + 1; after < last && step_after(before) * step_after(after) > 0;)
            after++;
        if (after == before + 2 && !(is_gradual(&all, before) && is_gradual(&all, before + 1)))
            after--;
        count += find_change(explainer, &all, before, after, &changes[count]);
    }
    return count;
}
