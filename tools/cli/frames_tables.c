#include "frames_output.h"
#include "result_cells.h"

#include <stdlib.h>

/* Every table's rows say what kind they are, so that one JSON Lines file can hold them all. */
/* clang-format off */
#define KIND_COLUMN {"kind", NULL, 0}
#define FRAME_COLUMNS KIND_COLUMN, {"thread", "thread", 6}, {"frame", "frame", 8}
#define TIME_COLUMNS FRAME_COLUMNS, {"start_ns", "start", 15}, {"duration_ns", "duration", 9}, \
    {"unfinished", "unfinished", 10}, {"clipped", "clipped", 7}, {"wait_ns", "waiting", 9}, \
    {"dropped_events", "dropped", 7}
/* clang-format on */

static const table_column summary_columns[] = {
    KIND_COLUMN,          {"frames", "frames", 8}, {"cut_frames", "cut", 4}, {"spikes", "spikes", 6},
    {"min_ns", "min", 9}, {"mean_ns", "mean", 9},  {"p50_ns", "p50", 9},     {"p90_ns", "p90", 9},
    {"p95_ns", "p95", 9}, {"p99_ns", "p99", 9},    {"max_ns", "max", 9}};
static const table_column time_columns[] = {TIME_COLUMNS};
static const table_column worst_columns[] = {
    TIME_COLUMNS, {"median_ns", "median", 9}, {"culprit_growth_ns", "growth", 9}, {"culprit", "culprit", 0}};
static const table_column unfinished_columns[] = {TIME_COLUMNS, {"stopped_in", "stopped in", 0}};
static const table_column zone_columns[] = {FRAME_COLUMNS,
                                            {"growth_ns", "growth", 9},
                                            {"self_ns", "self", 9},
                                            {"typical_self_ns", "typical", 9},
                                            {"calls", "calls", 7},
                                            {"typical_calls", "typical", 7},
                                            {"parent", "parent", -20},
                                            {"name", "name", 0}};
static const table_column variable_columns[] = {FRAME_COLUMNS,        {"count", "count", 6},
                                                {"min", "min", 14},   {"max", "max", 14},
                                                {"last", "last", 14}, {"name", "name", 0}};
static const table_column mark_columns[] = {FRAME_COLUMNS, {"count", "count", 6}, {"name", "name", 0}};
static const table_column other_columns[] = {FRAME_COLUMNS,
                                             {"other_thread", "other", 6},
                                             {"calls", "calls", 7},
                                             {"self_ns", "self", 9},
                                             {"missing_below_ns", "missing below", 13},
                                             {"name", "name", 0}};

static void print_summary(const frames_view *view, const char *kind)
{
    static const unsigned percents[] = {50, 90, 95, 99};
    frame_analysis *frames = view->frames;
    uint64_t count = frames->durations.count;
    table rows;
    table_begin(&rows, standard_output(), view->format, summary_columns, COUNT_OF(summary_columns));
    table_word(&rows, kind);
    table_count(&rows, count);
    table_count(&rows, frames->cut_count);
    table_count(&rows, frames_spike_count(frames));
    if (count == 0) {
        while (rows.column != 0)
            table_blank(&rows);
        return;
    }
    table_duration(&rows, frames->min);
    table_duration(&rows, frames->total / count);
    for (size_t i = 0; i < COUNT_OF(percents); i++)
        table_duration(&rows, frames_percentile(frames, percents[i]));
    table_duration(&rows, frames->max);
}

static void begin_row(table *rows, const char *kind, const frame *about)
{
    table_word(rows, kind);
    table_count(rows, about->thread);
    table_count(rows, about->number);
}

static void print_times(table *rows, const char *kind, const frame *about)
{
    begin_row(rows, kind, about);
    table_time(rows, about->start);
    table_duration(rows, about->duration);
    table_flag(rows, about->flags & EVENT_UNFINISHED, "yes");
    table_flag(rows, about->flags & EVENT_CLIPPED, "yes");
    table_duration(rows, about->wait);
    table_count(rows, about->dropped_events);
}

/* Each of these prints one frame's rows of one table. */
typedef void row_printer(table *rows, const char *kind, const frames_view *view, const frame *slow);

static void print_worst(table *rows, const char *kind, const frames_view *view, const frame *slow)
{
    size_t count;
    zone_growth *grown = frame_growth(view->frames, slow, &count);
    print_times(rows, kind, slow);
    if (view->frames->durations.count > 0)
        table_duration(rows, frames_percentile(view->frames, 50));
    else
        table_blank(rows);
    table_duration(rows, count > 0 ? grown->growth : 0);
    table_known_name(rows, view->frames->names, count > 0 ? grown->zone->name : NO_NAME);
    free(grown);
}

static void print_unfinished(table *rows, const char *kind, const frames_view *view, const frame *open)
{
    print_times(rows, kind, open);
    table_known_name(rows, view->frames->names, open->stopped_in);
}

static void print_zones(table *rows, const char *kind, const frames_view *view, const frame *slow)
{
    size_t count;
    zone_growth *grown = frame_growth(view->frames, slow, &count);
    for (size_t i = 0; i < count && i < view->zone_limit; i++) {
        begin_row(rows, kind, slow);
        table_duration(rows, grown[i].growth);
        table_duration(rows, grown[i].zone->self);
        table_duration(rows, grown[i].typical_self);
        table_count(rows, grown[i].zone->calls);
        table_count(rows, grown[i].typical_calls);
        table_known_name(rows, view->frames->names, grown[i].zone->parent);
        table_known_name(rows, view->frames->names, grown[i].zone->name);
    }
    free(grown);
}

static void print_variables(table *rows, const char *kind, const frames_view *view, const frame *slow)
{
    for (size_t i = 0; i < slow->variable_count; i++) {
        begin_row(rows, kind, slow);
        table_variable(rows, &slow->variables[i].values);
        table_known_name(rows, view->frames->names, slow->variables[i].name);
    }
}

static void print_marks(table *rows, const char *kind, const frames_view *view, const frame *slow)
{
    for (size_t i = 0; i < slow->mark_count; i++) {
        begin_row(rows, kind, slow);
        table_count(rows, slow->marks[i].count);
        table_known_name(rows, view->frames->names, slow->marks[i].name);
    }
}

static void print_other_work(table *rows, const char *kind, const frames_view *view, const frame *slow)
{
    size_t count;
    other_work *work = frame_other_work(view->frames, slow, &count);
    for (size_t i = 0; i < count && i < view->zone_limit; i++) {
        begin_row(rows, kind, slow);
        table_count(rows, work[i].thread);
        table_count(rows, work[i].calls);
        table_duration(rows, work[i].self);
        table_duration(rows, slow->unlogged_below);
        table_known_name(rows, view->frames->names, work[i].name);
    }
    free(work);
}

#define COLUMNS(array) array, COUNT_OF(array)

static const struct {
    const char *kind;
    row_printer *print;
    const table_column *columns;
    size_t column_count;
} frame_tables[FRAMES_TABLE_COUNT] = {
    [FRAMES_WORST] = {"worst", print_worst, COLUMNS(worst_columns)},
    [FRAMES_ZONES] = {"zone", print_zones, COLUMNS(zone_columns)},
    [FRAMES_VARIABLES] = {"variable", print_variables, COLUMNS(variable_columns)},
    [FRAMES_MARKS] = {"mark", print_marks, COLUMNS(mark_columns)},
    [FRAMES_OTHER_THREADS] = {"other_thread", print_other_work, COLUMNS(other_columns)},
    [FRAMES_UNFINISHED] = {"unfinished", print_unfinished, COLUMNS(unfinished_columns)},
};

void print_frames_table(const frames_view *view, frames_table which)
{
    if (which == FRAMES_SUMMARY) {
        print_summary(view, "summary");
        return;
    }
    const frame_list *list = which == FRAMES_UNFINISHED ? &view->frames->unfinished : &view->frames->worst;
    table rows;
    table_begin(&rows, standard_output(), view->format, frame_tables[which].columns,
                frame_tables[which].column_count);
    for (size_t i = 0; i < list->count; i++)
        frame_tables[which].print(&rows, frame_tables[which].kind, view, list->frames[i]);
}

void begin_every_frame(table *rows, table_format format)
{
    table_begin(rows, standard_output(), format, COLUMNS(time_columns));
}

void print_frame_row(table *rows, const frame *ended)
{
    print_times(rows, "frame", ended);
}

void print_live_summary(const frames_view *view)
{
    print_summary(view, "live_summary");
}

void print_live_spike(const frames_view *view, const frame *slow)
{
    table rows;
    table_begin(&rows, standard_output(), FORMAT_JSONL, COLUMNS(worst_columns));
    print_worst(&rows, "live_spike", view, slow);
}
