#include "comparison.h"

#include <math.h>
#include <stdlib.h>

/* With fewer values than the first we know little of their noise, and below the second nothing. */
enum { ENOUGH_VALUES = 8, FEWEST_VALUES = 3 };

/* The width of a confidence interval to each side, in standard deviations. */
static const double confidence = 3;

/* Small zones and rare ones swing most from run to run, with the state of the caches. So they must pass
 * several times the threshold, up to a limit; and then a small one may cost far less. */
static const double strictness = 4, strictest = 0.8, small_share_divisor = 20;

/* Calls must grow by this much beyond the threshold, as they follow the scene more than the code. */
static const double calls_factor = 1.25;

compared_run compared_run_new(name_table *names, frame_rule rule)
{
    return (compared_run){.stats.names = names, .frames = {.names = names, .rule = rule}};
}

void compared_run_take(compared_run *run, unsigned thread, const capture_event *events, size_t count)
{
    statistics_take(&run->stats, thread, events, count);
    frames_take(&run->frames, thread, events, count);
}

void compared_run_free(compared_run *run)
{
    statistics_free(&run->stats);
    frames_free(&run->frames);
}

const char *verdict_word(verdict judged)
{
    static const char *const words[] = {"slower",  "more_calls", "unsure",      "added",
                                        "removed", "faster",     "fewer_calls", "same"};
    return words[judged];
}

/* A histogram's values, after as many zeros as make up `count`. */
typedef struct series {
    histogram *values;
    uint64_t count;
} series;

/* A percentile moved by so many standard deviations of its rank. This holds for any distribution. */
static double bound(series of, double part, double deviations)
{
    double count = (double)of.count, zeros = count - (double)of.values->count;
    double rank = ceil(count * part + deviations * sqrt(count * part * (1 - part)));
    rank = fmin(fmax(rank, 1), count) - zeros;
    return rank >= 1 ? (double)histogram_at_rank(of.values, (uint64_t)rank) : 0;
}

/* By how much percentile `after_part` of one surely exceeds `before_part` of the other, if past `factor`. */
static double sure_growth(series before, double before_part, series after, double after_part, double factor)
{
    double high = bound(before, before_part, confidence), low = bound(after, after_part, -confidence);
    return low > high * factor ? low - high : 0;
}

/* The growth of an average value, or 0 if it may be noise. Noise only ever adds time, so either the fast
 * values and the middle ones must both have grown, or a quarter must be far above nine tenths of the earlier
 * ones. */
static double growth(series before, series after, double factor)
{
    if (sure_growth(before, 0.1, after, 0.1, factor) > 0) {
        double middle = sure_growth(before, 0.5, after, 0.5, factor);
        if (middle > 0)
            return middle;
    }
    return sure_growth(before, 0.9, after, 0.75, 2 * factor) / 4;
}

/* One name in one run. */
typedef struct subject {
    zone_pool *pool;
    histogram *calls_in_frames; /* one value for each whole frame that has the name */
    uint64_t frame_count;
    double run_length; /* in a unit that both runs share, or 0 */
    double active;
} subject;

static series durations_of(const subject *of)
{
    return (series){&of->pool->durations, of->pool->durations.count};
}

static bool costs(double grown, const subject *after, double share)
{
    return grown > TPROF_NS_PER_TICK && grown * (double)after->pool->durations.count >= share * after->active;
}

static bool is_slower(const subject *before, const subject *after, const comparison_limits *limits)
{
    series earlier = durations_of(before), later = durations_of(after);
    double threshold = limits->threshold_percent / 100, share = limits->least_share_percent / 100;
    double strict_factor = 1 + fmax(threshold, fmin(strictness * threshold, strictest));
    if (earlier.count == 0 || later.count == 0)
        return false;
    if (earlier.count < ENOUGH_VALUES || later.count < ENOUGH_VALUES)
        return costs(sure_growth(earlier, 0.5, later, 0.5, strict_factor), after, share);
    return costs(growth(earlier, later, 1 + threshold), after, share) ||
           costs(growth(earlier, later, strict_factor), after, share / small_share_divisor);
}

/* Outside frames we only have sums. Work done once at the start seems to grow for each frame of a shorter
 * run, and steady work grows with a longer one, so both measures must agree. */
static double sum_ratio(const subject *before, const subject *after, double factor)
{
    double earlier = (double)before->pool->calls, later = (double)after->pool->calls;
    if (before->run_length == 0 || after->run_length == 0)
        return 0;
    double expected = earlier * fmax(1, after->run_length / before->run_length);
    return later - confidence * sqrt(later) > (expected + confidence * sqrt(expected)) * factor
               ? later / expected
               : 0;
}

static double median_ratio(series before, series after, double factor)
{
    if (before.count < ENOUGH_VALUES || after.count < ENOUGH_VALUES)
        return 0;
    double grown = sure_growth(before, 0.5, after, 0.5, factor);
    return grown > 0 ? bound(after, 0.5, 0) / fmax(bound(before, 0.5, 0), 0.5) : 0;
}

/* How many times more often it is called, or 0 if not clearly more. */
static double calls_ratio(const subject *before, const subject *after, double factor)
{
    histogram *earlier = before->calls_in_frames, *later = after->calls_in_frames;
    factor *= calls_factor;
    if (earlier->count == 0 || later->count == 0)
        return sum_ratio(before, after, factor);
    /* In all frames, or else in those that have it at all. */
    return fmax(
        median_ratio((series){earlier, before->frame_count}, (series){later, after->frame_count}, factor),
        median_ratio((series){earlier, earlier->count}, (series){later, later->count}, factor));
}

/* Its median has surely grown a lot, though its fastest calls have not. */
static bool looks_slower(const subject *before, const subject *after, const comparison_limits *limits)
{
    double factor = 1 + fmax(limits->threshold_percent / 100, strictest);
    double grown = sure_growth(durations_of(before), 0.5, durations_of(after), 0.5, factor);
    return costs(grown, after, limits->least_share_percent / 100);
}

/* Whether `after` is worse, and how. Work that is only split into more or fewer calls is not. */
static verdict judge_one_way(const subject *before, const subject *after, const comparison_limits *limits)
{
    double factor = 1 + limits->threshold_percent / 100;
    double earlier = (double)pool_percentile(before->pool, 50),
           later = (double)pool_percentile(after->pool, 50);
    if (is_slower(before, after, limits)) {
        if (before->pool->durations.count < FEWEST_VALUES || after->pool->durations.count < FEWEST_VALUES) {
            /* Where nothing repeats there is no better evidence, and no run is merely longer. */
            bool decides_run = after->run_length == 0 && costs(later - earlier, after, factor - 1);
            return decides_run ? VERDICT_SLOWER : VERDICT_UNSURE;
        }
        double fewer = calls_ratio(after, before, factor);
        if (fewer == 0 || later > earlier * fewer * factor)
            return VERDICT_SLOWER;
    }
    double more = calls_ratio(before, after, factor);
    if (more > 0 && later * more >= earlier * factor)
        return VERDICT_MORE_CALLS;
    return looks_slower(before, after, limits) && calls_ratio(after, before, factor) == 0 ? VERDICT_UNSURE
                                                                                          : VERDICT_SAME;
}

static verdict judge(const subject *base, const subject *next, const comparison_limits *limits)
{
    if (base->pool == NULL || next->pool == NULL)
        return base->pool == NULL ? VERDICT_ADDED : VERDICT_REMOVED;
    verdict worse = judge_one_way(base, next, limits);
    if (worse != VERDICT_SAME)
        return worse;
    verdict better = judge_one_way(next, base, limits);
    if (better == VERDICT_SLOWER)
        return VERDICT_FASTER;
    return better == VERDICT_MORE_CALLS ? VERDICT_FEWER_CALLS : better;
}

static zone_pool *pool_named(compared_run *run, uint32_t name)
{
    return name < run->stats.pool_count && run->stats.pools[name].calls > 0 ? &run->stats.pools[name] : NULL;
}

/* In frames, or else in calls of the repeated zone that takes the most time. */
static void measure_runs(compared_run *base, compared_run *next, subject *in_base, subject *in_next)
{
    *in_base = (subject){.frame_count = base->frames.durations.count,
                         .active = (double)statistics_active_time(&base->stats)};
    *in_next = (subject){.frame_count = next->frames.durations.count,
                         .active = (double)statistics_active_time(&next->stats)};
    if (in_base->frame_count > 0 && in_next->frame_count > 0) {
        in_base->run_length = (double)in_base->frame_count;
        in_next->run_length = (double)in_next->frame_count;
        return;
    }
    uint64_t most = 0;
    for (uint32_t i = 0; i < base->stats.pool_count; i++) {
        const zone_pool *earlier = &base->stats.pools[i];
        const zone_pool *later = pool_named(next, i);
        if (later != NULL && earlier->calls >= ENOUGH_VALUES && later->calls >= ENOUGH_VALUES &&
            earlier->covered > most) {
            most = earlier->covered;
            in_base->run_length = (double)earlier->calls;
            in_next->run_length = (double)later->calls;
        }
    }
}

static void look_up(compared_run *run, uint32_t name, subject *found)
{
    found->pool = pool_named(run, name);
    found->calls_in_frames = found->pool != NULL ? &run->frames.history[name].calls : NULL;
}

compared_side compared_side_of(compared_run *run, uint32_t name)
{
    zone_pool *pool = pool_named(run, name);
    uint64_t frame_count = run->frames.durations.count;
    if (pool == NULL)
        return (compared_side){.frame_count = frame_count};
    return (compared_side){
        pool->calls, pool->total, pool->self, pool->durations.count, pool_percentile(pool, 50), frame_count};
}

ranked *compare_runs(compared_run *base, compared_run *next, const comparison_limits *limits, size_t *count)
{
    name_table *names = base->stats.names;
    ranked *changes = allocate(names->count, sizeof *changes);
    *count = 0;
    subject in_base, in_next;
    measure_runs(base, next, &in_base, &in_next);
    for (uint32_t name = 0; name < names->count; name++) {
        look_up(base, name, &in_base);
        look_up(next, name, &in_next);
        const zone_pool *latest = in_next.pool != NULL ? in_next.pool : in_base.pool;
        if (latest != NULL)
            changes[(*count)++] =
                (ranked){judge(&in_base, &in_next, limits), name, latest->total, name_of(names, name)};
    }
    sort_ranked(changes, *count);
    return changes;
}
