#include "comparison.h"

#include <math.h>

typedef struct name_samples {
    histogram self, total;     /* in the frames that have it */
    uint64_t sum, least, most; /* of its self time in those */
    histogram in_block;        /* its total times in the latest block that has it */
    size_t block;
} name_samples;

typedef struct run_builder {
    run_costs run;
    frame_analysis *frames;
    uint32_t pattern; /* the name that frames go by, or NO_NAME if each keeps its own */
    name_samples *samples;
    size_t block; /* of the frame being added */
} run_builder;

static uint32_t compared_name(const run_builder *builder, uint32_t name)
{
    const frame_analysis *frames = builder->frames;
    bool is_frame = builder->pattern != NO_NAME &&
                    rule_matches(&frames->choice.rule, name_of(frames->whole->names, name));
    return is_frame ? builder->pattern : name;
}

static double *figures_for(const run_builder *builder, uint32_t name)
{
    return builder->run.names[compared_name(builder, name)].of;
}

static void add_totals(const run_builder *builder, zone_pool *pool)
{
    double *figures = figures_for(builder, pool->name);
    if (pool->durations.count > 0 && (double)pool->calls > figures[FIGURE_CALLS])
        figures[FIGURE_MEDIAN] = (double)pool_percentile(pool, 50);
    figures[FIGURE_CALLS] += (double)pool->calls;
    figures[FIGURE_TOTAL] += (double)pool->total;
    figures[FIGURE_SELF] += (double)pool->self + (double)pool->span_total;
    figures[FIGURE_COVERED] += (double)pool->covered + (double)pool->span_total;
}

static void add_rare(double *figures, run_figure figure, uint64_t time, uint64_t longest)
{
    figures[figure] += (double)time;
    figures[FIGURE_LONGEST_RARE] = fmax(figures[FIGURE_LONGEST_RARE], (double)longest);
}

static void end_block(double *figures, name_samples *samples)
{
    if (samples->in_block.count >= LEAST_FRAMES)
        figures[FIGURE_PEAK] =
            fmax(figures[FIGURE_PEAK], (double)histogram_percentile(&samples->in_block, 25, 0, UINT64_MAX));
    histogram_free(&samples->in_block);
}

/* Adds what all threads did in a stretch of time. */
static void add_stretch(run_builder *builder, uint64_t start, uint64_t end, bool is_frame)
{
    frame_paths *paths = &builder->frames->paths;
    log_window window = {.start = start, .end = end};
    paths_clear(paths);
    for (unsigned thread = 0;
         (thread = zone_log_next_thread(paths->log, thread, &window, false)) < paths->log->thread_count;
         thread++)
        paths_add_window(paths, thread, &window);
    paths_sum(paths);
    for (const path_node *pool = paths_pool_by_name(paths); pool < paths->nodes + paths->count; pool++) {
        const call_costs *costs = &pool->of[NOW];
        if (pool->name == NO_NAME || costs->calls == 0)
            continue;
        uint32_t name = compared_name(builder, pool->name);
        double *figures = builder->run.names[name].of;
        figures[FIGURE_LONGEST] = fmax(figures[FIGURE_LONGEST], (double)costs->longest);
        if (!is_frame) {
            add_rare(figures, FIGURE_ONCE, costs->self, costs->self);
            continue;
        }
        name_samples *samples = &builder->samples[name];
        if (samples->block != builder->block)
            end_block(figures, samples);
        samples->block = builder->block;
        histogram_add(&samples->in_block, costs->total, COARSE_BITS);
        histogram_add(&samples->self, costs->self, COARSE_BITS);
        histogram_add(&samples->total, costs->total, COARSE_BITS);
        samples->least = samples->self.count > 1 ? lesser(samples->least, costs->self) : costs->self;
        add_to(&samples->sum, costs->self);
        samples->most = greater(samples->most, costs->self);
        figures[FIGURE_FRAME_CALLS] += (double)costs->calls;
    }
}

/* The work between two frames goes with the earlier. */
static void add_frames(run_builder *builder, const frame_track *track)
{
    uint64_t time = 0;
    for (size_t i = 0, found = 0; found < builder->run.frame_count; i++) {
        const frame *one = &track->frames[i];
        if (one->flags != 0)
            continue;
        builder->block = found * RUN_BLOCKS / builder->run.frame_count;
        if (found++ == 0)
            add_stretch(builder, 0, time = one->start, false);
        uint64_t end = greater(time, found < builder->run.frame_count ? one[1].start : frame_window(one).end);
        add_stretch(builder, time, end, true);
        time = end;
    }
    add_stretch(builder, time, greater(time, builder->frames->intake.evidence.last_time), false);
}

static void settle_samples(double *figures, name_samples *samples, uint64_t frame_count)
{
    double count = (double)samples->self.count;
    if (count > 0 && samples->self.count >= lesser(LEAST_FRAMES, frame_count)) {
        figures[FIGURE_FRAMES] = count;
        figures[FIGURE_USUAL_SELF] = (double)histogram_percentile(&samples->self, 25, 0, UINT64_MAX) * count;
        figures[FIGURE_SCATTER] = figures[FIGURE_USUAL_SELF] -
                                  (double)histogram_percentile(&samples->self, 5, 0, UINT64_MAX) * count;
        figures[FIGURE_FASTEST] = (double)samples->least * count;
        figures[FIGURE_USUAL_TOTAL] =
            (double)histogram_percentile(&samples->total, 25, 0, UINT64_MAX) * count;
    } else {
        add_rare(figures, FIGURE_ONCE, samples->sum, samples->most);
    }
    /* A hang needs usual frames around it to be a spike. */
    if (figures[FIGURE_FRAMES] > 0 && frame_count < LEAST_FRAMES)
        figures[FIGURE_SPIKES] += (double)excess(samples->most, LONGEST_STALL);
    end_block(figures, samples);
    histogram_free(&samples->self);
    histogram_free(&samples->total);
}

/* Time off the CPU counts only beyond what a busy machine takes. A frame that misses the budget as its
 * neighbours do is a matter of the usual cost. */
static void add_spikes(run_builder *builder, const frame_track *track)
{
    for (size_t i = 0; i < track->count; i++) {
        const frame *one = &track->frames[i];
        uint32_t name = name_in_frame(one, one->cause.name);
        if (one->cause.kind == CAUSE_UNKNOWN || one->cause.kind == CAUSE_RECORDER || !is_frame_slow(one) ||
            name == NO_NAME)
            continue;
        double *figures = figures_for(builder, name);
        uint64_t lost = excess(time_lost(track, one), one->cause.kind == CAUSE_WORK ? 0 : LONGEST_STALL);
        if (figures[FIGURE_FRAMES] > 0) {
            add_rare(figures, FIGURE_SPIKES, lost, lost);
            builder->run.spike_time += (double)lost;
        }
    }
}

/* One name at several sites is not several. */
static bool have_frames_several_names(const statistics *stats, const frame_rule *rule)
{
    uint32_t found = NO_NAME;
    for (size_t i = 0; i < stats->pool_count; i++) {
        uint32_t name = name_site_of(stats->names, stats->pools[i].name).name;
        if (name == found || !rule_matches(rule, name_of(stats->names, name)))
            continue;
        if (found != NO_NAME)
            return true;
        found = name;
    }
    return false;
}

run_costs run_costs_of(statistics *stats, frame_analysis *frames)
{
    name_table *names = stats->names;
    const char *pattern = frames->choice.source <= FRAMES_SPANS ? frames->choice.rule.pattern : NULL;
    run_builder builder = {.frames = frames, .pattern = NO_NAME};
    if (pattern != NULL && have_frames_several_names(stats, &frames->choice.rule))
        builder.pattern = name_id_unpadded(names, pattern, (uint32_t)strlen(pattern));
    run_costs *run = &builder.run;
    *run = (run_costs){0, allocate(names->count, sizeof *run->names), names->count, 0};
    for (size_t i = 0; frames->main != NULL && i < frames->main->count; i++)
        run->frame_count += frames->main->frames[i].flags == 0;
    for (size_t name = 0; name < run->count; name++)
        run->names[name].of[FIGURE_MEDIAN] = NAN;
    for (size_t i = 0; i < stats->pool_count; i++)
        add_totals(&builder, &stats->pools[i]);
    frames->paths.counts_spans = true;
    builder.samples = allocate(run->count, sizeof *builder.samples);
    add_frames(&builder, frames->main);
    for (size_t name = 0; name < run->count; name++)
        settle_samples(run->names[name].of, &builder.samples[name], run->frame_count);
    for (size_t i = 0; i < frames->thread_count; i++)
        add_spikes(&builder, &frames->threads[i]);
    frames->paths.counts_spans = false;
    free(builder.samples);
    return *run;
}
