#include "results.h"

#include <inttypes.h>
#include <stdlib.h>

typedef enum text_use { ALWAYS, IF_WIDE, IF_THREADS, IF_CUTS, IF_SPANS, IF_SHORT } text_use;

static const struct {
    table_column column;
    text_use use;
} figure_columns[] = {
    {{"calls", "calls", 8}, ALWAYS},       {{"total_ns", "total", 9}, ALWAYS},
    {{"self_ns", "self", 9}, ALWAYS},      {{"share_percent", "share", 6}, ALWAYS},
    {{"min_ns", "min", 9}, ALWAYS},        {{"mean_ns", "mean", 9}, ALWAYS},
    {{"p50_ns", "p50", 9}, ALWAYS},        {{"p90_ns", "p90", 9}, IF_WIDE},
    {{"p95_ns", "p95", 9}, IF_WIDE},       {{"p99_ns", "p99", 9}, ALWAYS},
    {{"max_ns", "max", 9}, ALWAYS},        {{"min_start_ns", "min at", 13}, IF_WIDE},
    {{"min_thread", "in", 3}, IF_WIDE},    {{"max_start_ns", "max at", 13}, ALWAYS},
    {{"max_thread", "in", 3}, IF_THREADS}, {{"cut_calls", "cut", 3}, IF_CUTS},
    {{"kind", "kind", -4}, IF_SPANS},      {{"too_short", "", 1}, IF_SHORT},
};

/* Names come last in text, where a long one moves no other column, and first for a script. */
static bool names_come_last(const zone_table *zones)
{
    return zones->format == FORMAT_TEXT;
}

static table_column *add_name_columns(const zone_table *zones, table_column *at)
{
    if (zones->stats->scope == SCOPE_PARENT)
        *at++ = (table_column){"parent", "parent", -20};
    *at++ = (table_column){"name", "name", zones->name_width};
    return at;
}

void begin_zone_table(zone_table *zones)
{
    bool has_threads = zones->stats->scope != SCOPE_THREAD && has_several_threads(zones->whole);
    const bool is_shown[] = {[ALWAYS] = true,
                             [IF_THREADS] = has_threads,
                             [IF_CUTS] = zones->shows_cuts,
                             [IF_SPANS] = zones->shows_spans,
                             [IF_SHORT] = zones->whole->zone_cost > 0};
    table_column *at = zones->columns;
    if (zones->stats->scope == SCOPE_THREAD) {
        *at++ = (table_column){"thread", "thread", 6};
        *at++ = zones->is_per_frame ? (table_column){"frame", "frame", 6}
                                    : (table_column){"thread_name", NULL, 0};
    }
    if (!names_come_last(zones))
        at = add_name_columns(zones, at);
    for (size_t i = 0; i < COUNT_OF(figure_columns); i++, at++) {
        *at = figure_columns[i].column;
        if (!zones->is_wide && !is_shown[figure_columns[i].use])
            at->heading = NULL;
    }
    if (names_come_last(zones))
        at = add_name_columns(zones, at);
    *at++ = (table_column){"file", zones->name_width != 0 ? "where" : NULL, 0};
    *at++ = (table_column){"line", NULL, 0};
    table_begin(&zones->rows, standard_output(), zones->format, zones->columns,
                (size_t)(at - zones->columns));
}

static void print_names(zone_table *zones, const zone_pool *pool, name_text name)
{
    if (zones->stats->scope == SCOPE_PARENT)
        table_known_name(&zones->rows, zones->stats->names, pool->group);
    table_name(&zones->rows, name.bytes, name.size, 0);
}

static void print_figures(zone_table *zones, zone_pool *pool, uint64_t active)
{
    static const unsigned percents[] = {50, 90, 95, 99};
    table *rows = &zones->rows;
    bool has_whole = pool->durations.count > 0;
    table_count(rows, pool->calls);
    table_duration(rows, pool->total);
    table_duration_if(rows, !pool->is_span, pool->self);
    if (pool->is_span)
        table_blank(rows);
    else
        table_percent(rows, percent_of(pool->covered, active));
    table_duration_if(rows, has_whole, pool->min);
    table_duration_if(rows, has_whole, pool_mean(pool));
    for (size_t i = 0; i < COUNT_OF(percents); i++)
        table_duration_if(rows, has_whole, pool_percentile(pool, percents[i]));
    table_duration(rows, pool->max);
    if (has_whole) {
        table_time(rows, pool->min_start);
        table_count(rows, pool->min_thread);
    } else {
        table_blank(rows);
        table_blank(rows);
    }
    table_time(rows, pool->max_start);
    table_count(rows, pool->max_thread);
    table_cut_calls(rows, pool_cut_calls(pool));
    table_word(rows, pool->is_span ? "span" : pool->has_spans ? "both" : "zone");
    zones->has_short |= table_too_short(rows, zones->whole, has_whole, pool_mean(pool));
}

static void print_site(zone_table *zones, const zone_pool *pool)
{
    table *rows = &zones->rows;
    name_site site = {0};
    if (pool->site != NO_SITE && !pool->has_many_sites)
        site = capture_site_of(zones->whole, pool->site);
    zones->has_many_sites |= pool->has_many_sites;
    name_text file = name_of(zones->stats->names, site.file);
    if (rows->format == FORMAT_TEXT && pool->has_many_sites) {
        table_word(rows, "(several)");
    } else if (rows->format == FORMAT_TEXT && site.line != 0) {
        output both = {0};
        output_bytes(&both, file.bytes, file.size);
        output_format(&both, ":%" PRIu64, site.line);
        table_name(rows, both.buffer, both.used, 0);
        free(both.buffer);
    } else {
        table_site(rows, zones->stats->names, site);
        return;
    }
    table_blank(rows); /* text has no column for the line */
}

void print_zone_rows(zone_table *zones, const ranked *pools, size_t count, uint64_t active,
                     uint64_t frame_number)
{
    uint64_t rank = 0;
    for (size_t i = 0; i < count; i++) {
        zone_pool *pool = &zones->stats->pools[pools[i].index];
        rank = i > 0 && pools[i].group == pools[i - 1].group ? rank + 1 : 1;
        if (rank > zones->top)
            continue;
        if (zones->is_per_frame) {
            table_count(&zones->rows, pool->group);
            table_count(&zones->rows, frame_number);
        } else if (zones->stats->scope == SCOPE_THREAD) {
            table_count(&zones->rows, pool->group);
            table_thread_name(&zones->rows, zones->whole, pool->group);
            active = zones->stats->threads[pool->group].active;
        }
        if (!names_come_last(zones))
            print_names(zones, pool, pools[i].name);
        print_figures(zones, pool, active);
        if (names_come_last(zones))
            print_names(zones, pool, pools[i].name);
        print_site(zones, pool);
    }
}

static void print_thread_row(table *rows, const capture *whole, unsigned index, const thread_summary *summary)
{
    uint32_t node_depth = summary->point_depth > summary->depth ? summary->point_depth : summary->depth;
    table_count(rows, index);
    if (whole->threads[index]->os_id != 0)
        table_count(rows, whole->threads[index]->os_id);
    else
        table_blank(rows);
    table_duration(rows, summary->active);
    table_duration_if(rows, whole->measures_waits, summary->wait);
    table_count(rows, summary->depth);
    table_count(rows, summary->zones);
    table_count(rows, summary->top_level_zones);
    table_count(rows, summary->variables);
    table_count(rows, summary->marks);
    table_count(rows, summary->zones + summary->variables + summary->marks);
    table_count(rows, node_depth);
    table_count(rows, summary->dropped_events);
    table_thread_name(rows, whole, index);
    table_count(rows, summary->spans);
    table_count(rows, summary->frame_boundaries);
    table_duration_if(rows, whole->zone_cost > 0, recording_time(whole, summary->zones));
    const char *process = whole->threads[index]->process_name;
    if (process != NULL)
        table_name(rows, process, strlen(process), 0);
    else
        table_blank(rows);
    if (rows->format == FORMAT_TEXT)
        table_thread_name(rows, whole, index);
}

static const thread_summary *summary_of(const statistics *stats, size_t thread)
{
    static const thread_summary idle;
    return thread < stats->thread_count ? &stats->threads[thread] : &idle;
}

static void print_thread_rows(table *rows, const capture *whole, const statistics *stats, size_t most)
{
    ranked *threads = allocate(whole->thread_count, sizeof *threads);
    size_t count = 0;
    for (uint32_t i = 0; i < whole->thread_count; i++)
        if (whole->threads[i] != NULL)
            threads[count++] =
                (ranked){0, i, summary_of(stats, i)->active, name_of(stats->names, EMPTY_NAME)};
    if (count > most)
        sort_ranked(threads, count);
    for (size_t i = 0; i < count && i < most; i++)
        print_thread_row(rows, whole, threads[i].index, summary_of(stats, threads[i].index));
    if (count > most)
        output_format(rows->out, "These are the %zu most active threads. --table=threads has all %zu.\n",
                      most, count);
    free(threads);
}

void print_thread_table(const capture *whole, const statistics *stats, table_format format, size_t most)
{
    bool has_spans = false, has_boundaries = false, has_processes = false;
    for (size_t i = 0; i < whole->thread_count; i++) {
        has_spans |= summary_of(stats, i)->spans > 0;
        has_boundaries |= summary_of(stats, i)->frame_boundaries > 0;
        has_processes |= whole->threads[i] != NULL && whole->threads[i]->process_name != NULL;
    }
    table_column columns[] = {
        {"thread", "thread", 8},
        {"os_id", NULL, 0},
        {"active_ns", "active", 9},
        {"wait_ns", whole->measures_waits ? "waiting" : NULL, 9},
        {"depth", "depth", 6},
        {"zones", "zones", 9},
        {"top_level_zones", "top-level", 9},
        {"variables", "variables", 9},
        {"marks", "marks", 9},
        {"nodes", NULL, 0},
        {"node_depth", NULL, 0},
        {"dropped_events", "dropped", 9},
        {"name", NULL, 0},
        {"spans", has_spans ? "spans" : NULL, 9},
        {"frame_boundaries", has_boundaries ? "frames" : NULL, 9},
        {"recording_ns", whole->zone_cost > 0 ? "recording" : NULL, 9},
        {"process", has_processes ? "process" : NULL, -16},
        {"name", "name", 0}, /* only in text, where it comes last */
    };
    table rows;
    table_begin(&rows, standard_output(), format, columns, COUNT_OF(columns) - (format != FORMAT_TEXT));
    print_thread_rows(&rows, whole, stats, most);
}

void print_variable_table(statistics *stats, table_format format)
{
    static const table_column columns[] = {{"thread", "thread", 8}, {"count", "count", 8},
                                           {"min", "min", 14},      {"max", "max", 14},
                                           {"last", "last", 14},    {"name", "variable", 0}};
    size_t skipped = stats->scope != SCOPE_THREAD;
    table rows;
    table_begin(&rows, standard_output(), format, columns + skipped, COUNT_OF(columns) - skipped);
    ranked *pools = statistics_sorted_variables(stats);
    for (size_t i = 0; i < stats->variable_count; i++) {
        if (!skipped)
            table_count(&rows, pools[i].group);
        table_variable(&rows, &stats->variables[pools[i].index].values);
        table_name(&rows, pools[i].name.bytes, pools[i].name.size, 0);
    }
    free(pools);
}
