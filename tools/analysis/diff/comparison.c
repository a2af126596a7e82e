/* Noise only ever adds time, so a name's usual cost is its lower quartile over the frames. A quartile cannot
 * see what happens in few frames, so that is a second, rare cost. One rule judges both. */
#include "comparison.h"

#include <float.h>
#include <math.h>

/* A busy machine slows and stalls all names, but not alike. One may get so many times its share by chance. */
enum { CHANCE_FACTOR = 3, SCATTER_FACTOR = 2, LEAST_WITNESSES = 5 };

/* The median name's growth beyond which the machine is in doubt. */
#define DOUBTFUL_GROWTH 0.05

typedef struct judge {
    const compared_side *base, *next;
    bool is_per_frame;
    double length;                 /* the base's frames, or 1 */
    double threshold;              /* as a fraction */
    double whole_cost, least_gain; /* of the base */
    double *values;                /* room for one from each run of a side */
} judge;

static double figure_of(const run_costs *run, uint32_t name, run_figure figure)
{
    return name < run->count ? run->names[name].of[figure] : figure == FIGURE_MEDIAN ? NAN : 0;
}

/* Each run's figure is divided by `length` or, if that is 0, by its own frames. */
static double median_figure(const judge *rules, const compared_side *side, uint32_t name, run_figure figure,
                            double length)
{
    for (size_t i = 0; i < side->count; i++)
        rules->values[i] = figure_of(&side->runs[i], name, figure) /
                           (length > 0 ? length : (double)side->runs[i].frame_count);
    return median_of(rules->values, side->count);
}

static side_figures usual_figures(const judge *rules, const compared_side *side, uint32_t name, double length)
{
    bool is_per_frame = rules->is_per_frame;
    side_figures found = {
        .calls = median_figure(rules, side, name, is_per_frame ? FIGURE_FRAME_CALLS : FIGURE_CALLS, length),
        .covered =
            median_figure(rules, side, name, is_per_frame ? FIGURE_USUAL_TOTAL : FIGURE_COVERED, length)};
    for (run_figure figure = 0; figure < COUNT_OF(found.of); figure++)
        found.of[figure] = median_figure(rules, side, name, figure, 1);
    found.scatter = median_figure(rules, side, name, FIGURE_SCATTER, length);
    found.fastest = median_figure(rules, side, name, FIGURE_FASTEST, length);
    found.cost = median_figure(rules, side, name, is_per_frame ? FIGURE_USUAL_SELF : FIGURE_SELF, length);
    found.least_cost = rules->values[side->count / 4];
    found.most_cost = rules->values[side->count - 1 - side->count / 4];
    return found;
}

/* With few frames or none, a stall shows as one call that has more than its share. Returns twice its length,
 * so that most of a gain must lie elsewhere. */
static double noise_of_stall(const double *base, const double *next)
{
    if (base[FIGURE_SELF] == 0 || next[FIGURE_SELF] == 0)
        return 0;
    double share = fabs(next[FIGURE_LONGEST] / next[FIGURE_SELF] - base[FIGURE_LONGEST] / base[FIGURE_SELF]);
    return fmin(2 * share * fmax(base[FIGURE_SELF], next[FIGURE_SELF]), LONGEST_STALL);
}

static name_change usual_change(const judge *rules, uint32_t base_name, uint32_t name)
{
    /* What comes in as many frames however long the run, as loading does, must not seem to grow in a short
     * one. */
    bool is_fixed = !rules->is_per_frame || median_figure(rules, rules->base, base_name, FIGURE_FRAMES, 1) ==
                                                median_figure(rules, rules->next, name, FIGURE_FRAMES, 1);
    name_change change = {name,
                          .base = usual_figures(rules, rules->base, base_name, is_fixed ? rules->length : 0),
                          .next = usual_figures(rules, rules->next, name, is_fixed ? rules->length : 0)};
    change.gain = change.next.cost - change.base.cost;
    /* The gain is past this just when all the runs of one side cost more than all of the other. */
    const side_figures *low = change.gain > 0 ? &change.base : &change.next,
                       *high = change.gain > 0 ? &change.next : &change.base;
    change.noise = (low->most_cost - low->cost) + (high->cost - high->least_cost);
    if (rules->length < LEAST_FRAMES)
        change.noise = fmax(change.noise, noise_of_stall(change.base.of, change.next.of) / rules->length);
    return change;
}

/* What a machine that slowed the median name by `growth` may have done to this one. It leaves a frame alone
 * now and then, and it does not make a name take the same time in each. */
static double noise_of_machine(const judge *rules, const side_figures *low, const side_figures *high,
                               double growth)
{
    if (growth > DOUBTFUL_GROWTH && high->fastest <= (1 + rules->threshold) * low->fastest)
        return high->cost - low->cost;
    return fmin(CHANCE_FACTOR * growth * low->cost, SCATTER_FACTOR * high->scatter);
}

static void add_noise_of_machine(const judge *rules, comparison *found)
{
    double *growths = allocate(found->count, sizeof *growths);
    size_t count = 0;
    for (const name_change *one = found->changes; one < found->changes + found->count; one++)
        if (one->judged != VERDICT_WAIT && one->base.cost > 0 &&
            fabs(one->next.calls - one->base.calls) <= rules->threshold * one->base.calls)
            growths[count++] = one->gain / one->base.cost;
    double growth = count >= LEAST_WITNESSES ? median_of(growths, count) : 0;
    for (name_change *one = found->changes; one < found->changes + found->count; one++)
        if (one->gain * growth > 0 && one->base.cost > 0 && one->next.cost > 0)
            one->noise =
                fmax(one->noise, growth > 0 ? noise_of_machine(rules, &one->base, &one->next, growth)
                                            : noise_of_machine(rules, &one->next, &one->base, -growth));
    found->common_growth = growth;
    free(growths);
}

/* Without frames there are no spikes, and only a run that lost far more than a whole run's time has hung. */
static double cost_with_hangs(const judge *rules, const compared_side *side, uint32_t name, double *noise)
{
    double cost = 0;
    for (const run_costs *run = side->runs; run < side->runs + side->count; run++)
        cost += figure_of(run, name, FIGURE_SELF);
    *noise = (rules->whole_cost + LONGEST_STALL) / (double)side->count;
    return cost / (double)side->count;
}

/* The mean of the runs, as a median would hide one that hung. `noise` gets what chance could add to it. */
static double rare_cost(const judge *rules, const compared_side *side, uint32_t name, double share,
                        double *noise)
{
    if (!rules->is_per_frame)
        return cost_with_hangs(rules, side, name, noise);
    double cost = 0, stall = 0, others = 0;
    for (const run_costs *run = side->runs; run < side->runs + side->count; run++) {
        double frames = (double)run->frame_count;
        double spikes = figure_of(run, name, FIGURE_SPIKES),
               longest = figure_of(run, name, FIGURE_LONGEST_RARE);
        cost += spikes / frames + figure_of(run, name, FIGURE_ONCE) / rules->length;
        stall = fmax(stall, fmin(longest, LONGEST_STALL) / fmin(frames, rules->length));
        others += fmax(run->spike_time - spikes, 0) / frames;
    }
    *noise = (stall + fmin(stall, others) + CHANCE_FACTOR * others * share / fmax(1 - share, DBL_EPSILON)) /
             (double)side->count;
    return cost / (double)side->count;
}

static name_change rare_change(const judge *rules, uint32_t base_name, name_change change)
{
    double share = rules->whole_cost > 0 ? fmin(change.base.cost / rules->whole_cost, 1) : 0, base_noise,
           next_noise;
    change.base.cost = change.base.covered = rare_cost(rules, rules->base, base_name, share, &base_noise);
    change.next.cost = change.next.covered = rare_cost(rules, rules->next, change.name, share, &next_noise);
    /* A slow stretch that spares a quarter of the frames shows in neither the quartile nor the spikes. */
    double base_peak = median_figure(rules, rules->base, base_name, FIGURE_PEAK, 1),
           next_peak = median_figure(rules, rules->next, change.name, FIGURE_PEAK, 1);
    if (rules->is_per_frame && base_peak > 0 && next_peak > CHANCE_FACTOR * base_peak &&
        change.judged != VERDICT_WAIT)
        change.next.covered = change.next.cost += (next_peak - base_peak) / RUN_BLOCKS;
    change.gain = change.next.cost - change.base.cost;
    /* A name that has spikes anyway has more of them in some runs. */
    double usual_spikes =
        median_figure(rules, rules->base, base_name, FIGURE_SPIKES, rules->is_per_frame ? 0 : 1);
    change.noise =
        rules->least_gain + CHANCE_FACTOR * usual_spikes + (change.gain > 0 ? next_noise : base_noise);
    return change;
}

static verdict verdict_of(const judge *rules, const name_change *change, double least_gain)
{
    if (change->base.of[FIGURE_CALLS] == 0 || change->next.of[FIGURE_CALLS] == 0)
        return change->base.of[FIGURE_CALLS] == 0 ? VERDICT_ADDED : VERDICT_REMOVED;
    bool has_grown = change->gain > 0;
    const side_figures *low = has_grown ? &change->base : &change->next;
    const side_figures *high = has_grown ? &change->next : &change->base;
    double gain = fabs(change->gain);
    if (gain <= rules->threshold * change->base.cost)
        return VERDICT_SAME;
    if (gain < (has_grown ? least_gain : rules->least_gain))
        return VERDICT_MINOR;
    if (gain <= change->noise)
        return VERDICT_UNSURE;
    if (high->covered - low->covered <= fmin(rules->threshold / 2 * change->base.covered, gain / 2))
        return VERDICT_MOVED;
    if ((high->calls / low->calls - 1) * low->cost >= gain / 2 && low->cost > 0)
        return has_grown ? VERDICT_MORE_CALLS : VERDICT_FEWER_CALLS;
    return has_grown ? VERDICT_SLOWER : VERDICT_FASTER;
}

/* A new name may only be a new zone around old work, which leaves the sum of all gains as it was. */
static void judge_change(const judge *rules, name_change *change, double least_gain, double net_gain)
{
    change->judged = verdict_of(rules, change, least_gain);
    change->is_regression = change->judged == VERDICT_SLOWER || change->judged == VERDICT_MORE_CALLS ||
                            (change->judged == VERDICT_ADDED && change->gain >= least_gain &&
                             change->gain > change->noise && net_gain > change->gain / 2);
}

/* Names that are each too small to matter may matter together. */
static bool are_small_names_slower(const judge *rules, const comparison *found)
{
    double cost = 0, gain = 0, noise = 0;
    for (const name_change *change = found->changes; change < found->changes + found->count; change++)
        if (fabs(change->gain) < rules->least_gain && change->judged != VERDICT_WAIT) {
            cost += change->base.cost;
            gain += change->gain;
            noise += change->noise;
        }
    return gain > rules->threshold * cost && gain > 2 * rules->least_gain && gain > noise;
}

/* A name is shown with its rare cost if that alone is a regression, or if it has no other. */
static void judge_changes(const judge *rules, comparison *found, const uint32_t *base_names)
{
    double least_gain = are_small_names_slower(rules, found) ? 0 : rules->least_gain, usual_gain = 0,
           rare_gain = 0;
    for (const name_change *change = found->changes; change < found->changes + found->count; change++) {
        usual_gain += change->judged != VERDICT_WAIT ? change->gain : 0;
        rare_gain += rare_change(rules, base_names[change->name], *change).gain;
    }
    for (name_change *change = found->changes; change < found->changes + found->count; change++) {
        bool is_wait = change->judged == VERDICT_WAIT, has_usual = change->base.cost + change->next.cost > 0;
        if (!is_wait)
            judge_change(rules, change, least_gain, usual_gain);
        if (change->is_regression)
            continue;
        name_change rare = rare_change(rules, base_names[change->name], *change);
        judge_change(rules, &rare, rules->least_gain, rare_gain);
        rare.judged = has_usual && rules->is_per_frame ? VERDICT_SPIKES : rare.judged;
        if (rare.is_regression || (!has_usual && !is_wait))
            *change = rare;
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
                        0, 0};
    judge rules = {base, next, found.is_per_frame, .threshold = limits->threshold_percent / 100,
                   .values = allocate(base->count + next->count, sizeof *rules.values)};
    for (size_t i = 0; i < base->count; i++)
        rules.values[i] = (double)base->runs[i].frame_count;
    rules.length = found.is_per_frame ? median_of(rules.values, base->count) : 1;
    uint32_t *base_names = match_sites(base, next, names);
    for (uint32_t name = 0; name < names->count; name++) {
        if (!has_calls(base, base_names[name]) && !has_calls(next, name))
            continue;
        name_change *change = &found.changes[found.count++];
        *change = usual_change(&rules, base_names[name], name);
        change->judged =
            rule_takes_for_wait(limits->rule, name_of(names, name)) ? VERDICT_WAIT : VERDICT_SAME;
        rules.whole_cost += change->judged != VERDICT_WAIT ? change->base.cost : 0;
    }
    rules.least_gain = rules.whole_cost * limits->least_share_percent / 100;
    if (found.is_per_frame)
        add_noise_of_machine(&rules, &found);
    judge_changes(&rules, &found, base_names);
    qsort_r(found.changes, found.count, sizeof *found.changes, by_gain, (void *)names);
    free(base_names);
    free(rules.values);
    return found;
}
