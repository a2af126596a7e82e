#include "comparison.h"

#include <math.h>

typedef struct run_parts {
    uint64_t edges[RUN_PARTS + 1];
    uint64_t frame_counts[RUN_PARTS];
} run_parts;

/* The thread with the most frames gives each part an equal number of them. */
static run_parts parts_of(const frame_analysis *frames)
{
    run_parts parts = {.edges = {0}};
    if (frames->durations.count == 0)
        return parts;
    const frame_track *most = frames->threads, *end = frames->threads + frames->thread_count;
    uint64_t *first = &parts.edges[0], *last = &parts.edges[RUN_PARTS];
    *first = UINT64_MAX;
    for (const frame_track *track = frames->threads; track < end; track++) {
        most = track->count > most->count ? track : most;
        for (size_t i = 0; i < track->count; i++) {
            log_window window = frame_window(&track->frames[i]);
            *first = track->frames[i].flags == 0 && window.start < *first ? window.start : *first;
            *last = track->frames[i].flags == 0 && window.end > *last ? window.end : *last;
        }
    }
    for (size_t i = 1; i < RUN_PARTS; i++) {
        uint64_t edge = most->frames[most->count * i / RUN_PARTS].start;
        parts.edges[i] = edge < parts.edges[i - 1] ? parts.edges[i - 1] : edge > *last ? *last : edge;
    }
    for (const frame_track *track = frames->threads; track < end; track++)
        for (size_t i = 0; i < track->count; i++) {
            size_t part = RUN_PARTS - 1;
            while (part > 0 && track->frames[i].start < parts.edges[part])
                part--;
            parts.frame_counts[part] += track->frames[i].flags == 0;
        }
    return parts;
}

/* `calls` counts those that end in the stretch. */
static void find_costs(frame_analysis *frames, uint64_t start, uint64_t end, cost_sheet *sheet)
{
    log_window window = {.start = start, .end = end};
    sheet_clear(sheet);
    for (unsigned thread = 0; start < end && thread < frames->thread_count; thread++) {
        zone_log_add_costs(&frames->intake.log, thread, &window, sheet);
        size_t count;
        capture_event *notes = zone_log_notes(&frames->intake.log, thread, &window, &count);
        for (size_t i = 0; i < count; i++)
            if (notes[i].kind == EVENT_SPAN && notes[i].time > start)
                add_call(sheet, notes[i].name, notes[i].value.as_uint, NO_NAME, thread);
        free(notes);
    }
    for (size_t i = 0; i < sheet->count; i++)
        sheet->costs[i].calls -= sheet->costs[i].open_calls;
}

typedef struct run_builder {
    run_costs run;
    const frame_analysis *frames;
    uint32_t pattern; /* the name that frames go by, or NO_NAME if each keeps its own */
} run_builder;

static double *figures_for(const run_builder *builder, uint32_t name)
{
    const frame_analysis *frames = builder->frames;
    bool is_frame =
        builder->pattern != NO_NAME && rule_matches(&frames->choice.rule, name_of(frames->names, name));
    return builder->run.names[is_frame ? builder->pattern : name].of;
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

/* `frame_count` is 0 for a stretch outside the parts, whose figure is FIGURE_OUTSIDE. */
static void add_stretch(const run_builder *builder, const cost_sheet *sheet, size_t figure,
                        uint64_t frame_count)
{
    for (size_t i = 0; i < sheet->count; i++) {
        const name_cost *cost = &sheet->costs[i];
        double *figures = figures_for(builder, cost->name);
        figures[FIGURE_LONGEST] = fmax(figures[FIGURE_LONGEST], (double)cost->longest);
        figures[figure] += (double)cost->self / (double)(frame_count > 0 ? frame_count : 1);
        figures[FIGURE_OUTSIDE_CALLS] += figure == FIGURE_OUTSIDE ? (double)cost->calls : 0;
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
    const char *pattern = frames->choice.source <= FRAMES_SPANS ? frames->choice.rule.pattern : NULL;
    run_builder builder = {.frames = frames, .pattern = NO_NAME};
    if (pattern != NULL && have_frames_several_names(stats, &frames->choice.rule))
        builder.pattern = name_id_unpadded(frames->names, pattern, (uint32_t)strlen(pattern));
    run_costs *run = &builder.run;
    *run = (run_costs){frames->durations.count, allocate(frames->names->count, sizeof *run->names),
                       frames->names->count};
    run_parts parts = parts_of(frames);
    for (size_t name = 0; name < run->count; name++) {
        run->names[name].of[FIGURE_MEDIAN] = NAN;
        for (size_t i = 0; i < RUN_PARTS; i++)
            run->names[name].of[FIGURE_PART + i] = parts.frame_counts[i] > 0 ? 0 : NAN;
    }
    for (size_t i = 0; i < stats->pool_count; i++)
        add_totals(&builder, &stats->pools[i]);
    cost_sheet sheet = {0};
    for (size_t i = 0; i < RUN_PARTS; i++) {
        find_costs(frames, parts.edges[i], parts.edges[i + 1], &sheet);
        add_stretch(&builder, &sheet, FIGURE_PART + i, parts.frame_counts[i]);
    }
    find_costs(frames, 0, parts.edges[0], &sheet);
    add_stretch(&builder, &sheet, FIGURE_OUTSIDE, 0);
    find_costs(frames, parts.edges[RUN_PARTS], frames->intake.evidence.last_time, &sheet);
    add_stretch(&builder, &sheet, FIGURE_OUTSIDE, 0);
    sheet_free(&sheet);
    return *run;
}
