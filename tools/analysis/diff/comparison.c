#include "comparison.h"

#include <math.h>

/* The longest that a busy machine is taken to hold a program up, in nanoseconds. */
#define LONGEST_STALL 1e8

/* See add_noise_of_load. */
#define LOAD_FACTOR 1.5
enum { LEAST_WITNESSES = 5 };

typedef struct judge {
    const compared_side *base, *next;
    bool is_per_frame, has_enough_runs;
    bool is_one_off;               /* the name whose figures are being found */
    double length;                 /* the base's frames, over which what is outside frames is spread; or 1 */
    double threshold;              /* as a fraction */
    double whole_cost, least_gain; /* of the base */
    double *values;                /* room for one from each run of a side */
} judge;

static int by_value(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}

/* Of those that are numbers, which it sorts. */
static double median_of(double *values, size_t count)
{
    size_t known = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            values[known++] = values[i];
    SORT(values, known, by_value);
    return known > 0 ? (values[(known - 1) / 2] + values[known / 2]) / 2 : NAN;
}

static double figure_of(const run_costs *run, uint32_t name, run_figure figure)
{
    return name < run->count ? run->names[name].of[figure] : figure == FIGURE_MEDIAN ? NAN : 0;
}

/* Whether no run has the name in more than one part. A part without frames might have had it. */
static bool is_one_off(const compared_side *side, uint32_t name)
{
    size_t parts = 0;
    for (size_t i = 0; i < side->count && parts <= 1; i++) {
        parts = 0;
        for (run_figure part = FIGURE_PART; part < FIGURE_COUNT; part++)
            parts += figure_of(&side->runs[i], name, part) != 0;
    }
    return parts <= 1;
}

/* A longer run has more of what comes with each frame, but no more of what comes before or after them, or
 * only once, as loading in the first frame does. */
static double median_rate(const judge *rules, const compared_side *side, uint32_t name, run_figure figure)
{
    for (size_t i = 0; i < side->count; i++) {
        const run_costs *run = &side->runs[i];
        double all = figure_of(run, name, figure), calls = figure_of(run, name, FIGURE_CALLS);
        double outside = figure == FIGURE_SELF ? figure_of(run, name, FIGURE_OUTSIDE)
                         : calls > 0           ? all * figure_of(run, name, FIGURE_OUTSIDE_CALLS) / calls
                                               : 0;
        outside = rules->is_one_off ? all : fmin(outside, all);
        rules->values[i] =
            rules->is_per_frame ? (all - outside) / (double)run->frame_count + outside / rules->length : all;
    }
    return median_of(rules->values, side->count);
}

static side_figures figures_of(const judge *rules, const compared_side *side, uint32_t name,
                               name_figures *room)
{
    side_figures found = {.calls = median_rate(rules, side, name, FIGURE_CALLS),
                          .covered = median_rate(rules, side, name, FIGURE_COVERED)};
    found.cost = median_rate(rules, side, name, FIGURE_SELF);
    found.least_cost = rules->values[side->count / 4];
    found.most_cost = rules->values[side->count - 1 - side->count / 4];
    found.worst_cost = rules->values[side->count - 1];
    found.run = side->count == 1 && name < side->runs->count ? &side->runs->names[name] : room;
    for (run_figure figure = 0; found.run == room && figure < FIGURE_COUNT; figure++) {
        for (size_t i = 0; i < side->count; i++)
            rules->values[i] = figure_of(&side->runs[i], name, figure);
        room->of[figure] = median_of(rules->values, side->count);
    }
    return found;
}

/* How far the gains of the parts stray from one steady gain, or from one steady percentage if they keep
 * closer to that: the 95% confidence interval. */
static double noise_between_parts(const double *base, const double *next)
{
    static const double student[RUN_PARTS] = {0, 12.7, 4.3, 3.18, 2.78, 2.57, 2.45, 2.36};
    double base_sum = 0, next_sum = 0, off_gain = 0, off_percentage = 0;
    size_t count = 0;
    for (size_t i = FIGURE_PART; i < FIGURE_COUNT; i++)
        if (!isnan(base[i] + next[i])) {
            count++;
            base_sum += base[i];
            next_sum += next[i];
        }
    double parts = (double)count;
    for (size_t i = FIGURE_PART; i < FIGURE_COUNT; i++)
        if (!isnan(base[i] + next[i])) {
            off_gain += pow(next[i] - base[i] - (next_sum - base_sum) / parts, 2);
            off_percentage += pow(next[i] - base[i] * next_sum / base_sum, 2);
        }
    return count > 1 ? student[count - 1] * sqrt(fmin(off_gain, off_percentage) / (parts - 1) / parts) : 0;
}

/* A stall shows as one call that has more than its share. Returns twice its length, so that most of a gain
 * must lie elsewhere. */
static double noise_of_stall(const double *base, const double *next)
{
    if (base[FIGURE_SELF] == 0 || next[FIGURE_SELF] == 0)
        return 0;
    double share = fabs(next[FIGURE_LONGEST] / next[FIGURE_SELF] - base[FIGURE_LONGEST] / base[FIGURE_SELF]);
    return 2 * share * fmax(base[FIGURE_SELF], next[FIGURE_SELF]);
}

/* What one run a side shows. No load is taken to do more than double a cost and add one stall. */
static double noise_within_runs(const judge *rules, const side_figures *low, const side_figures *high)
{
    const double *one = low->run->of, *other = high->run->of;
    double stall = fmin(noise_of_stall(one, other), LONGEST_STALL) / rules->length;
    if (!rules->is_per_frame)
        return stall;
    double outside = fmin(stall, 2 * fabs(other[FIGURE_OUTSIDE] - one[FIGURE_OUTSIDE]) / rules->length);
    double noise = fmin(noise_between_parts(one, other) + outside, low->cost + LONGEST_STALL / rules->length);
    /* However uneven the gain is, what every part has beyond the threshold is no noise. */
    double least_factor = NAN;
    for (size_t i = FIGURE_PART; i < FIGURE_COUNT; i++)
        least_factor = fmin(least_factor, other[i] == 0 ? 0 : other[i] / one[i]);
    double sure = (least_factor - 1 - rules->threshold) * low->cost;
    return sure > 0 ? fmin(noise, fmax(high->cost - low->cost - sure, 0)) : noise;
}

static double noise_of(const judge *rules, const side_figures *base, const side_figures *next)
{
    /* The gain is past this just when all the runs of one side cost more than all of the other. */
    const side_figures *low = base->cost < next->cost ? base : next, *high = low == base ? next : base;
    double between = (low->most_cost - low->cost) + (high->cost - high->least_cost);
    return rules->has_enough_runs ? between : fmax(between, noise_within_runs(rules, low, high));
}

/* A load on the machine that lasts for a whole run slows the calls of most names alike, and unevenly. So what
 * the median name's calls have changed by is noise too, as far as that name's own noise makes it credible. */
static void add_noise_of_load(const judge *rules, comparison *found)
{
    double *changes = allocate(found->count, sizeof *changes),
           *noises = allocate(found->count, sizeof *noises);
    size_t count = 0;
    for (const name_change *one = found->changes; one < found->changes + found->count; one++)
        if (one->base.cost > rules->least_gain / 2 && one->next.calls > 0) {
            changes[count] = one->next.cost / one->next.calls / (one->base.cost / one->base.calls) - 1;
            noises[count++] = one->noise / one->base.cost;
        }
    double change = median_of(changes, count),
           load = LOAD_FACTOR * fmin(fabs(change), median_of(noises, count));
    for (name_change *one = found->changes; count >= LEAST_WITNESSES && one < found->changes + found->count;
         one++)
        if (one->gain * change > 0 &&
            fabs(one->next.calls - one->base.calls) <= rules->threshold * one->base.calls)
            one->noise += load * one->base.cost;
    free(changes);
    free(noises);
}

/* The median would hide a run that hung. One that spent a whole run's time longer in a name, and ten stalls
 * more, stands for its side. */
static void expose_hangs(const judge *rules, comparison *found)
{
    for (name_change *one = found->changes; one < found->changes + found->count; one++)
        if (one->next.worst_cost - one->base.worst_cost >
            rules->whole_cost + 10 * LONGEST_STALL / rules->length) {
            one->next.covered += one->next.worst_cost - one->next.cost;
            one->next.cost = one->next.worst_cost;
            one->gain = one->next.cost - one->base.cost;
            one->noise = fmin(one->noise, rules->whole_cost);
        }
}

/* The zones inside a name have lost the time that it has gained. They may only have run a little faster by
 * chance, unless they lost much or their time is still spent somewhere. */
static bool has_moved(const judge *rules, const side_figures *low, const side_figures *high, double net_gain)
{
    double gain = high->cost - low->cost, inside = low->covered - low->cost;
    double lost = inside - (high->covered - high->cost);
    return lost > gain / 2 && (lost > rules->threshold * inside || net_gain > gain / 2);
}

static verdict verdict_of(const judge *rules, const name_change *change, double least_gain, double net_gain)
{
    if (change->base.calls == 0 || change->next.calls == 0)
        return change->base.calls == 0 ? VERDICT_ADDED : VERDICT_REMOVED;
    bool has_grown = change->gain > 0;
    const side_figures *low = has_grown ? &change->base : &change->next;
    const side_figures *high = has_grown ? &change->next : &change->base;
    double gain = fabs(change->gain);
    if (gain <= rules->threshold * change->base.cost)
        return VERDICT_SAME;
    if (gain < least_gain)
        return VERDICT_MINOR;
    if (gain <= change->noise)
        return VERDICT_UNSURE;
    if (has_moved(rules, low, high, has_grown ? net_gain : -net_gain))
        return VERDICT_MOVED;
    if ((high->calls / low->calls - 1) * low->cost >= gain / 2 && low->cost > 0)
        return has_grown ? VERDICT_MORE_CALLS : VERDICT_FEWER_CALLS;
    return has_grown ? VERDICT_SLOWER : VERDICT_FASTER;
}

static bool is_slower(verdict judged)
{
    return judged == VERDICT_SLOWER || judged == VERDICT_MORE_CALLS;
}

/* Names that are each too small to matter may matter together. */
static bool are_small_names_slower(const judge *rules, const comparison *found)
{
    double cost = 0, gain = 0, noise = 0;
    for (const name_change *change = found->changes; change < found->changes + found->count; change++)
        if (fabs(change->gain) < rules->least_gain) {
            cost += change->base.cost;
            gain += change->gain;
            noise += change->noise;
        }
    return gain > rules->threshold * cost && gain > 2 * rules->least_gain && gain > noise;
}

static void judge_changes(const judge *rules, comparison *found)
{
    double least_gain = are_small_names_slower(rules, found) ? 0 : rules->least_gain, net_gain = 0;
    double common_gain = 0; /* of the names on both sides */
    for (const name_change *change = found->changes; change < found->changes + found->count; change++) {
        net_gain += change->gain;
        common_gain += change->base.calls > 0 && change->next.calls > 0 ? change->gain : 0;
    }
    for (name_change *change = found->changes; change < found->changes + found->count; change++) {
        change->judged =
            verdict_of(rules, change, change->gain > 0 ? least_gain : rules->least_gain, common_gain);
        /* A new name may only be a new zone around old work. */
        change->is_regression =
            is_slower(change->judged) || (change->judged == VERDICT_ADDED && change->gain >= least_gain &&
                                          change->gain > change->noise && net_gain > change->gain / 2);
    }
}

static int by_gain(const void *left, const void *right, void *names)
{
    const name_change *a = left, *b = right;
    return a->gain != b->gain ? COMPARE(b->gain, a->gain)
                              : name_compare(name_of(names, a->name), name_of(names, b->name));
}

static bool has_frames(const compared_side *side)
{
    for (size_t i = 0; i < side->count; i++)
        if (side->runs[i].frame_count == 0)
            return false;
    return true;
}

comparison compare_sides(const compared_side *base, const compared_side *next, const name_table *names,
                         const comparison_limits *limits)
{
    comparison found = {has_frames(base) && has_frames(next), allocate(names->count, sizeof *found.changes),
                        0, allocate(2 * names->count, sizeof *found.medians)};
    judge rules = {base,
                   next,
                   found.is_per_frame,
                   base->count >= ENOUGH_RUNS && next->count >= ENOUGH_RUNS,
                   .threshold = limits->threshold_percent / 100,
                   .values = allocate(base->count + next->count, sizeof *rules.values)};
    for (size_t i = 0; i < base->count; i++)
        rules.values[i] = (double)base->runs[i].frame_count;
    rules.length = found.is_per_frame ? median_of(rules.values, base->count) : 1;
    uint32_t *base_names = match_sites(base, next, names);
    for (uint32_t name = 0; name < names->count; name++) {
        rules.is_one_off = found.is_per_frame && is_one_off(base, base_names[name]) && is_one_off(next, name);
        name_change change = {name, .base = figures_of(&rules, base, base_names[name], &found.medians[name]),
                              .next = figures_of(&rules, next, name, &found.medians[names->count + name])};
        change.gain = change.next.cost - change.base.cost;
        change.noise = noise_of(&rules, &change.base, &change.next);
        rules.whole_cost += change.base.cost;
        if (change.base.calls > 0 || change.next.calls > 0 || change.next.worst_cost > 0)
            found.changes[found.count++] = change;
    }
    rules.least_gain = rules.whole_cost * limits->least_share_percent / 100;
    if (!rules.has_enough_runs)
        add_noise_of_load(&rules, &found);
    expose_hangs(&rules, &found);
    judge_changes(&rules, &found);
    qsort_r(found.changes, found.count, sizeof *found.changes, by_gain, (void *)names);
    free(base_names);
    free(rules.values);
    return found;
}
