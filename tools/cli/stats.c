#include "results.h"

#include <stdlib.h>

/* In text, a longer name moves its site to the right. */
enum { WIDEST_NAME = 32 };

typedef enum stats_table { TABLE_ZONES, TABLE_THREADS, TABLE_VARIABLES, TABLE_DEFAULT } stats_table;

typedef struct frame_position {
    size_t depth;
    size_t frame_level; /* of the open frame's zone, or 0 */
    bool has_boundaries;
    size_t earlier_depth; /* of the open zones that started before the last boundary */
    uint64_t number, start;
} frame_position;

typedef struct stats_run {
    statistics stats;
    zone_table zones;
    stats_table chosen;
    pool_order order;
    frame_rule rule;
    frame_position *positions; /* by thread */
    size_t position_count, position_capacity;
    bool has_zones; /* known only for --scope=frame */
} stats_run;

static void take_all(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    statistics_take(&((stats_run *)whole->context)->stats, thread->index, events, count);
}

static bool read_faster(capture *whole, input *in, const input_format *format)
{
    return statistics_read_halves(&((stats_run *)whole->context)->stats, whole, in, format);
}

static void print_frame(stats_run *run, unsigned thread, uint64_t number, uint64_t duration)
{
    if (run->zones.rows.out == NULL) {
        run->zones.name_width = capture_site_count(run->zones.whole) > 0 ? -WIDEST_NAME : 0;
        begin_zone_table(&run->zones);
    }
    size_t count;
    ranked *pools = statistics_sorted_thread_pools(&run->stats, thread, run->order, &count);
    print_zone_rows(&run->zones, pools, count, duration, number);
    free(pools);
    statistics_empty_thread_pools(&run->stats, thread);
}

/* A zone that crosses a boundary counts, as cut, in the frame in which it starts. */
static void take_boundary(stats_run *run, unsigned thread, frame_position *at, uint64_t time)
{
    capture_event end = {.time = time, .kind = EVENT_ZONE_END, .flags = EVENT_CLIPPED};
    for (size_t level = at->depth; at->has_boundaries && level > at->earlier_depth; level--)
        statistics_take(&run->stats, thread, &end, 1);
    if (at->has_boundaries)
        print_frame(run, thread, at->number, time - at->start);
    *at = (frame_position){at->depth, 0, true, at->depth, at->number + 1, time};
}

static void take_between_boundaries(stats_run *run, unsigned thread, frame_position *at,
                                    const capture_event *event)
{
    at->depth += (size_t)(event->kind == EVENT_ZONE_START) - (size_t)(event->kind == EVENT_ZONE_END);
    if (at->depth < at->earlier_depth)
        at->earlier_depth = at->depth;
    else
        statistics_take(&run->stats, thread, event, 1);
    if (event->kind == EVENT_ZONE_END && (event->flags & EVENT_UNFINISHED) && at->depth == 0)
        print_frame(run, thread, at->number, event->time - at->start);
}

/* Passes on only the events of frames, and prints each frame's rows as it ends. */
static void take_frames(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    stats_run *run = whole->context;
    for (size_t i = 0; i < count && !run->has_zones; i++)
        run->has_zones = events[i].kind == EVENT_ZONE_START;
    EXTEND(run->positions, run->position_count, run->position_capacity, thread->index + (size_t)1);
    frame_position *at = &run->positions[thread->index];
    size_t first = 0;
    for (size_t i = 0; i < count; i++) {
        if (events[i].kind == EVENT_FRAME && !is_rule_given(&run->rule) &&
            (at->has_boundaries || at->number == 0)) {
            take_boundary(run, thread->index, at, events[i].time);
        } else if (at->has_boundaries) {
            take_between_boundaries(run, thread->index, at, &events[i]);
        } else if (events[i].kind == EVENT_ZONE_START) {
            at->depth++;
            if (at->frame_level == 0 && (run->rule.level == 0 || run->rule.level == at->depth) &&
                rule_matches(&run->rule, name_of(whole->names, events[i].name))) {
                *at =
                    (frame_position){at->depth, at->depth, .number = at->number + 1, .start = events[i].time};
                first = i;
            }
        } else if (events[i].kind == EVENT_ZONE_END && at->depth-- == at->frame_level) {
            at->frame_level = 0;
            statistics_take(&run->stats, thread->index, events + first, i + 1 - first);
            print_frame(run, thread->index, at->number, events[i].time - at->start);
        }
    }
    if (at->frame_level != 0)
        statistics_take(&run->stats, thread->index, events + first, count - first);
}

static void choose_text_columns(zone_table *zones)
{
    const statistics *stats = zones->stats;
    uint32_t widest = (uint32_t)strlen("name");
    bool has_sites = false;
    for (size_t i = 0; i < stats->pool_count; i++) {
        const zone_pool *pool = &stats->pools[i];
        uint32_t size = name_of(stats->names, pool->name).size;
        widest = size > widest && size <= WIDEST_NAME ? size : widest;
        has_sites |= pool->site != NO_SITE || pool->has_many_sites;
        zones->shows_cuts |= pool_cut_calls(pool) > 0;
        zones->shows_spans |= pool->has_spans;
    }
    zones->name_width = has_sites ? -(int)widest : 0;
}

static void print_notes(const zone_table *zones)
{
    uint64_t count = 0;
    for (size_t i = 0; i < zones->stats->thread_count; i++)
        count += zones->stats->threads[i].zones;
    if (zones->shows_cuts)
        explain_cut_calls();
    if (zones->has_many_sites)
        output_text(standard_output(), "--by-site parts a name that comes from several places.\n");
    explain_recording_time(zones->whole, count, statistics_active_time(zones->stats), zones->has_short);
}

static void print_zones(stats_run *run)
{
    size_t count;
    ranked *pools = statistics_sorted_pools(&run->stats, run->order, &count);
    if (run->zones.format == FORMAT_TEXT)
        choose_text_columns(&run->zones);
    begin_zone_table(&run->zones);
    print_zone_rows(&run->zones, pools, count, statistics_active_time(&run->stats), 0);
    free(pools);
    if (run->zones.format == FORMAT_TEXT)
        print_notes(&run->zones);
}

static void print_tables(stats_run *run, const capture *whole)
{
    table_format format = run->zones.format;
    bool shows_all = run->chosen == TABLE_DEFAULT && format == FORMAT_TEXT;
    const char *gap = shows_all ? "\n" : "";
    if (run->chosen == TABLE_DEFAULT || run->chosen == TABLE_ZONES)
        print_zones(run);
    if (run->chosen == TABLE_THREADS || shows_all) {
        output_text(standard_output(), gap);
        print_thread_table(whole, &run->stats, format, shows_all ? MOST_THREADS_IN_TEXT : SIZE_MAX);
    }
    if (run->chosen == TABLE_VARIABLES || (shows_all && run->stats.variable_count > 0)) {
        output_text(standard_output(), gap);
        print_variable_table(&run->stats, format);
    }
}

static void check_options(const stats_run *run)
{
    if (run->zones.is_per_frame && (run->chosen == TABLE_THREADS || run->chosen == TABLE_VARIABLES))
        die("--scope=frame has only the table of zones");
    if (!run->zones.is_per_frame && is_rule_given(&run->rule))
        die("--frame and --level need --scope=frame");
}

int run_stats(int argc, char **argv)
{
    static const char *const scopes[] = {"capture", "thread", "parent", "frame", NULL};
    static const char *const tables[] = {"zones", "threads", "variables", NULL};
    static const char *const orders[] = {"total", "self", "calls", "max", "mean", "name", NULL};
    unsigned scope = SCOPE_CAPTURE;
    name_table names = {0};
    stats_run run = {
        .stats.names = &names, .chosen = TABLE_DEFAULT, .zones = {.stats = &run.stats, .top = UINT64_MAX}};
    const command_option options[] = {
        {"scope", "SCOPE",
         "Pool a name's zones over the capture (the default), or per thread, parent or frame",
         .choice = &scope, .words = scopes},
        {"table", "NAME",
         "Only zones, threads or variables. By default text has all three, and csv and jsonl have zones",
         .choice = &run.chosen, .words = tables},
        {"sort", "KEY", "total (the default), self, calls, max, mean or name", .choice = &run.order,
         .words = orders},
        {"top", "N", "Only the first N names of each scope", .count = &run.zones.top, .least = 1,
         .most = UINT32_MAX},
        {"wide", NULL, "Show every figure of the zones in text too", .flag = &run.zones.is_wide},
        {0}};
    const command_line line = {
        "FILE...",
        "Sum up each zone name, thread and variable.\vA total counts every level of recursion. A share, "
        "which is of the active time, counts only the outermost. Percentiles are exact up to 128 calls, "
        "and within 1.6% beyond. For --scope=frame, --frame matches only zones, not spans or marks.",
        .takes = TAKES_FILES | TAKES_RANGE | TAKES_BY_SITE | TAKES_FORMAT, .frames = &run.rule,
        .options = options};
    shared_options shared = parse_command_line(&line, argc, argv);
    run.zones.is_per_frame = scope > SCOPE_PARENT;
    run.stats.scope = run.zones.is_per_frame ? SCOPE_THREAD : (statistics_scope)scope;
    check_options(&run);
    capture whole = {.options = &shared.capture,
                     .view = VIEW_ANALYSIS,
                     .names = &names,
                     .read_faster = read_faster,
                     .receive = run.zones.is_per_frame ? take_frames : take_all,
                     .context = &run};
    run.zones.whole = &whole;
    run.zones.format = shared.format;
    run.zones.shows_cuts = run.zones.shows_spans = run.zones.is_per_frame;
    int status = capture_read(&whole);
    if (!run.zones.is_per_frame) {
        print_tables(&run, &whole);
    } else if (run.zones.rows.out == NULL) {
        begin_zone_table(&run.zones);
        int lack = run.has_zones ? report_no_frames(&run.rule, NULL) : report_nothing_read(&run.rule);
        status = status != EXIT_FINE ? status : lack;
    }
    if (shared.format == FORMAT_TEXT)
        explain_dump(&whole);
    statistics_free(&run.stats);
    name_table_free(&names);
    free(run.positions);
    capture_free(&whole);
    return status;
}
