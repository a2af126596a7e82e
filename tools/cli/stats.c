#include "results.h"

#include <stdlib.h>

typedef enum stats_table { TABLE_ZONES, TABLE_THREADS, TABLE_VARIABLES, TABLE_DEFAULT } stats_table;

typedef struct stats_run {
    statistics stats;
    zone_table zones;
    stats_table chosen;
    pool_order order;
} stats_run;

static void take_all(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    statistics_take(&((stats_run *)whole->context)->stats, thread->index, events, count);
}

static bool read_faster(capture *whole, input *in, const input_format *format)
{
    return statistics_read_halves(&((stats_run *)whole->context)->stats, whole, in, format);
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
        output_text(standard_output(), "--by-site gives each of those places a row of its own.\n");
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

static void check_options(const stats_run *run, const frame_rule *rule)
{
    if (run->zones.is_per_frame && (run->chosen == TABLE_THREADS || run->chosen == TABLE_VARIABLES))
        die("--scope=frame has only the table of zones");
    if (!run->zones.is_per_frame && is_rule_given(rule))
        die("--frame and --level need --scope=frame");
}

int run_stats(int argc, char **argv)
{
    static const char *const scopes[] = {"capture", "thread", "parent", "frame", NULL};
    static const char *const tables[] = {"zones", "threads", "variables", NULL};
    static const char *const orders[] = {"total", "self", "calls", "max", "mean", "name", NULL};
    unsigned scope = SCOPE_CAPTURE;
    name_table names = {0};
    frame_rule rule = {0};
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
        "and within 1.6% beyond.",
        .takes = TAKES_FILES | TAKES_RANGE | TAKES_BY_SITE | TAKES_FORMAT, .frames = &rule,
        .options = options};
    shared_options shared = parse_command_line(&line, argc, argv);
    run.zones.is_per_frame = scope > SCOPE_PARENT;
    run.stats.scope = run.zones.is_per_frame ? SCOPE_THREAD : (statistics_scope)scope;
    check_options(&run, &rule);
    capture whole = {.options = &shared.capture,
                     .view = VIEW_ANALYSIS,
                     .names = &names,
                     .read_faster = read_faster,
                     .receive = take_all,
                     .context = &run};
    run.zones.whole = &whole;
    run.zones.format = shared.format;
    run.zones.shows_cuts = run.zones.shows_spans = run.zones.is_per_frame;
    int status = run.zones.is_per_frame ? print_frame_statistics(&whole, &run.zones, &rule, run.order)
                                        : capture_read(&whole);
    if (!run.zones.is_per_frame)
        print_tables(&run, &whole);
    if (shared.format == FORMAT_TEXT)
        explain_dump(&whole);
    statistics_free(&run.stats);
    name_table_free(&names);
    capture_free(&whole);
    return status;
}
