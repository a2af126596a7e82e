#include "frames_output.h"
#include "results.h"

#include <stdlib.h>

/* Every table's rows say what kind they are, so that one JSON Lines file can hold them all. */
/* clang-format off */
#define KIND_COLUMN {"kind", NULL, 0}
#define FRAME_COLUMNS KIND_COLUMN, {"thread", "thread", 6}, {"frame", "frame", 8}
#define TIME_COLUMNS FRAME_COLUMNS, {"start_ns", "start", 15}, {"duration_ns", "duration", 9}, \
    {"unfinished", "unfinished", 10}, {"clipped", "clipped", 7}, {"wait_ns", "waiting", 9}, \
    {"dropped_events", "dropped", 7}
#define BUSY_COLUMNS {"busy_ns", "busy", 9}, {"missed", "missed", 6}
#define CAUSE_COLUMN {"cause", "cause", -9}
#define NOT_RUNNING_COLUMN {"not_running", "not running", 11}
#define CULPRIT_COLUMNS NOT_RUNNING_COLUMN, {"culprit_growth_ns", "growth", 9}, {"culprit", "culprit", -24}, \
    CAUSE_COLUMN, {"culprit_thread", "in", 4}
/* clang-format on */

static const table_column summary_columns[] = {KIND_COLUMN,
                                               {"frames", "frames", 8},
                                               {"cut_frames", "cut", 4},
                                               {"spikes", "spikes", 6},
                                               {"min_ns", "min", 9},
                                               {"mean_ns", "mean", 9},
                                               {"p50_ns", "p50", 9},
                                               {"p90_ns", "p90", 9},
                                               {"p95_ns", "p95", 9},
                                               {"p99_ns", "p99", 9},
                                               {"max_ns", "max", 9},
                                               {"missed", "missed", 6},
                                               {"budget_ns", "budget", 9},
                                               {"period_ns", "period", 9}};
static const table_column time_columns[] = {TIME_COLUMNS, BUSY_COLUMNS};
static const table_column worst_columns[] = {TIME_COLUMNS,
                                             {"median_ns", "median", 9},
                                             {"typical_ns", "typical", 9},
                                             CULPRIT_COLUMNS,
                                             BUSY_COLUMNS,
                                             {"typical_frame", "against", 8},
                                             SITE_COLUMNS};
static const table_column change_columns[] = {FRAME_COLUMNS,
                                              {"start_ns", "start", 15},
                                              {"before_ns", "before", 9},
                                              {"after_ns", "after", 9},
                                              {"at_last_ns", "at last", 9},
                                              {"gradual", "gradual", 7},
                                              CULPRIT_COLUMNS,
                                              SITE_COLUMNS};
static const table_column cause_columns[] = {FRAME_COLUMNS,
                                             {"spikes", "spikes", 6},
                                             {"lost_ns", "lost", 9},
                                             NOT_RUNNING_COLUMN,
                                             {"culprit", "culprit", -24},
                                             CAUSE_COLUMN,
                                             {"missed", "missed", 6},
                                             SITE_COLUMNS};
static const table_column wait_columns[] = {
    KIND_COLUMN, {"paces", "paces", 5}, {"name", "name", 0}, SITE_COLUMNS};
static const table_column unfinished_columns[] = {
    TIME_COLUMNS, {"stopped_in", "stopped in", 0}, SITE_COLUMNS};
static const table_column outside_columns[] = {TIME_COLUMNS, {"name", "zone", 0}, SITE_COLUMNS};
static const table_column zone_columns[] = {FRAME_COLUMNS,
                                            {"growth_ns", "growth", 9},
                                            {"self_ns", "self", 9},
                                            {"typical_self_ns", "typical", 9},
                                            {"calls", "calls", 7},
                                            {"typical_calls", "typical", 7},
                                            {"longest_self_ns", "longest", 9},
                                            {"longest_thread", "in", 4},
                                            {"growth_kind", "how", -12},
                                            {"parent", "parent", -20},
                                            {"name", "name", 0},
                                            {"total_ns", NULL, 0},
                                            {"typical_total_ns", NULL, 0},
                                            SITE_COLUMNS};
static const table_column variable_columns[] = {FRAME_COLUMNS,        {"count", "count", 6},
                                                {"min", "min", 14},   {"max", "max", 14},
                                                {"last", "last", 14}, {"name", "name", 0}};
static const table_column mark_columns[] = {FRAME_COLUMNS, {"count", "count", 6}, {"name", "name", 0}};
static const table_column other_columns[] = {FRAME_COLUMNS,
                                             {"other_thread", "other", 6},
                                             {"calls", "calls", 7},
                                             {"self_ns", "self", 9},
                                             {"missing_below_ns", NULL, 0},
                                             {"name", "name", 0},
                                             SITE_COLUMNS};

static void print_summary(table *rows, const char *kind, frame_analysis *frames)
{
    static const unsigned percents[] = {50, 90, 95, 99};
    uint64_t count = frames->durations.count;
    table_word(rows, kind);
    table_count(rows, count);
    table_count(rows, frames->cut_count);
    table_count(rows, frames->spike_count);
    table_duration_if(rows, count > 0, frames->min);
    table_duration_if(rows, count > 0, count > 0 ? frames->total / count : 0);
    for (size_t i = 0; i < COUNT_OF(percents); i++)
        table_duration_if(rows, count > 0, frames_percentile(frames, percents[i]));
    table_duration_if(rows, count > 0, frames->max);
    const frame_track *main = frames->main != NULL ? frames->main : &(frame_track){0};
    table_count(rows, frames->missed_count);
    table_duration_if(rows, main->budget != 0, main->budget);
    table_duration_if(rows, main->period != 0, main->period);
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
    table_duration_if(rows, about->has_wait, about->wait);
    table_count(rows, about->dropped_events);
}

/* Each of these prints one frame's rows of one table. */
typedef void row_printer(table *rows, const char *kind, const frames_view *view, const frame *slow);

/* Ends the row. `name` may be NO_NAME. */
static void print_zone_name(table *rows, const name_table *names, uint32_t name)
{
    table_known_name(rows, names, name);
    table_site(rows, names, name_site_of(names, name));
}

/* Ends a row that has the name earlier. */
static void print_site(table *rows, const frames_view *view, uint32_t name)
{
    const name_table *names = view->frames->whole->names;
    table_site(rows, names, name_site_of(names, name));
}

static void print_busy_time(table *rows, const frame *one)
{
    table_duration(rows, busy_time(one));
    table_flag(rows, one->is_missed, "yes");
}

static void print_count_if(table *rows, bool is_known, uint64_t count)
{
    if (is_known)
        table_count(rows, count);
    else
        table_blank(rows);
}

static void print_cause_kind(table *rows, cause_kind kind)
{
    static const char *const words[] = {"unknown", "work", "blocked", "scheduler", "recorder"};
    table_word(rows, words[kind]);
}

static void print_culprit(table *rows, const frames_view *view, const frame_explanation *found, uint32_t name)
{
    table_flag(rows, found->cause.kind > CAUSE_WORK, "yes");
    table_duration(rows, found->culprit.growth > 0 ? (uint64_t)found->culprit.growth : 0);
    table_known_name(rows, view->frames->whole->names, name);
    print_cause_kind(rows, found->cause.kind);
    print_count_if(rows, name != NO_NAME, found->culprit.now.thread);
}

static void print_worst(table *rows, const char *kind, const frames_view *view, const frame *slow)
{
    frame_explanation found = explain_frame(view->frames, slow);
    uint32_t name = found.culprit.growth > 0 ? name_in_frame(slow, found.culprit.name) : NO_NAME;
    print_times(rows, kind, slow);
    table_duration_if(rows, view->frames->durations.count > 0, frames_percentile(view->frames, 50));
    table_duration_if(rows, slow->typical > 0, slow->typical);
    print_culprit(rows, view, &found, name);
    print_busy_time(rows, slow);
    print_count_if(rows, found.typical != NULL, found.typical != NULL ? found.typical->number : 0);
    print_site(rows, view, name);
}

static void print_zones(table *rows, const char *kind, const frames_view *view, const frame *slow)
{
    static const char *const kinds[] = {"new", "one_call", "more_calls", "slower_calls"};
    frame_explanation found = explain_frame(view->frames, slow);
    size_t count;
    const name_growth *grown = explain_names(view->frames, &found, &count);
    for (size_t i = 0; i < count && i < view->zone_limit && grown->growth > 0; i++, grown++) {
        begin_row(rows, kind, slow);
        table_duration(rows, (uint64_t)grown->growth);
        table_duration(rows, grown->now.self);
        table_duration(rows, grown->typical.self);
        table_count(rows, grown->now.calls);
        table_count(rows, grown->typical.calls);
        table_duration(rows, grown->now.longest);
        table_count(rows, grown->now.thread);
        table_word(rows, kinds[grown->kind]);
        table_known_name(rows, view->frames->whole->names,
                         grown->name != NO_NAME ? name_in_frame(slow, grown->parent) : NO_NAME);
        table_known_name(rows, view->frames->whole->names, name_in_frame(slow, grown->name));
        table_duration(rows, grown->now.total);
        table_duration(rows, grown->typical.total);
        print_site(rows, view, name_in_frame(slow, grown->name));
    }
}

static void print_items(table *rows, const char *kind, const frames_view *view, const frame *slow)
{
    bool is_mark = rows->columns == mark_columns;
    size_t count;
    frame_item *items = frame_items(view->frames, slow, is_mark ? EVENT_MARK : EVENT_VARIABLE, &count);
    for (size_t i = 0; i < count; i++) {
        begin_row(rows, kind, slow);
        if (is_mark)
            table_count(rows, items[i].values.count);
        else
            table_variable(rows, &items[i].values);
        table_known_name(rows, is_mark ? &view->frames->intake.marks : view->frames->whole->names,
                         items[i].name);
    }
    free(items);
}

static void print_other_work(table *rows, const char *kind, const frames_view *view, const frame *slow)
{
    size_t count;
    other_work *work = frame_other_work(view->frames, slow, &count);
    for (size_t i = 0, shown = 0; i < count && shown < view->zone_limit; i++) {
        if (work[i].name == NO_NAME)
            continue;
        shown++;
        begin_row(rows, kind, slow);
        table_count(rows, work[i].thread);
        table_count(rows, work[i].calls);
        table_duration(rows, work[i].self);
        table_duration(rows, 0); /* nothing is ever missing */
        print_zone_name(rows, view->frames->whole->names, work[i].name);
    }
    free(work);
}

static void print_change(table *rows, const frames_view *view, const lasting_change *change)
{
    begin_row(rows, "change", change->at);
    table_time(rows, change->at->start);
    table_duration(rows, change->before);
    table_duration(rows, change->after);
    table_duration(rows, change->at_last);
    table_flag(rows, change->is_gradual, "yes");
    uint32_t name =
        blames_zone(change->why.cause) ? name_in_frame(change->at, change->why.cause.name) : NO_NAME;
    print_culprit(rows, view, &change->why, name);
    print_site(rows, view, name);
}

static void print_cause(table *rows, const frames_view *view, const spike_group *group)
{
    begin_row(rows, "cause", group->worst);
    table_count(rows, group->count);
    table_duration(rows, group->lost);
    uint32_t name = blames_zone(group->cause) ? name_in_frame(group->worst, group->cause.name) : NO_NAME;
    table_flag(rows, group->cause.kind > CAUSE_WORK, "yes");
    table_known_name(rows, view->frames->whole->names, name);
    print_cause_kind(rows, group->cause.kind);
    table_flag(rows, group->is_missed, "yes");
    print_site(rows, view, name);
}

#define COLUMNS(array) array, COUNT_OF(array)

static const struct {
    const table_column *columns;
    size_t column_count;
    const char *kind;
    row_printer *print; /* for each of the worst frames */
} frame_tables[ALL_TABLE] = {
    [SUMMARY_TABLE] = {COLUMNS(summary_columns), NULL, NULL},
    [CHANGES_TABLE] = {COLUMNS(change_columns), NULL, NULL},
    [CAUSES_TABLE] = {COLUMNS(cause_columns), NULL, NULL},
    [WORST_TABLE] = {COLUMNS(worst_columns), "worst", print_worst},
    [ZONES_TABLE] = {COLUMNS(zone_columns), "zone", print_zones},
    [VARIABLES_TABLE] = {COLUMNS(variable_columns), "variable", print_items},
    [MARKS_TABLE] = {COLUMNS(mark_columns), "mark", print_items},
    [OTHER_THREADS_TABLE] = {COLUMNS(other_columns), "other_thread", print_other_work},
    [UNFINISHED_TABLE] = {COLUMNS(unfinished_columns), NULL, NULL},
    [OUTSIDE_TABLE] = {COLUMNS(outside_columns), NULL, NULL},
    [WAITS_TABLE] = {COLUMNS(wait_columns), NULL, NULL},
};

static void begin_table(table *rows, const frames_view *view, frames_table which)
{
    const table_column *columns = frame_tables[which].columns;
    size_t count = frame_tables[which].column_count;
    bool has_zones = strcmp(columns[count - 1].key, "line") == 0;
    table_begin(rows, standard_output(), view->format, columns,
                has_zones ? columns_in_use(count, view->frames->whole->options) : count);
}

static void print_outside(table *rows, frame_analysis *frames)
{
    size_t count;
    frame *stalls = stalls_outside_frames(frames, &count);
    for (size_t i = 0; i < count; i++) {
        print_times(rows, "outside", &stalls[i]);
        print_zone_name(rows, frames->whole->names, zone_of_stall(frames, &stalls[i]));
    }
    free(stalls);
}

static void print_waits(table *rows, const frame_analysis *frames)
{
    size_t count;
    uint32_t *waits = frames_waits(frames, &count);
    for (size_t i = 0; i < count; i++) {
        table_word(rows, "wait");
        table_flag(rows, frames->main != NULL && frames->main->pacing_wait == waits[i], "yes");
        print_zone_name(rows, frames->whole->names, waits[i]);
    }
    free(waits);
}

void print_frames_table(const frames_view *view, frames_table which)
{
    frame_analysis *frames = view->frames;
    table rows;
    begin_table(&rows, view, which);
    if (which == SUMMARY_TABLE)
        print_summary(&rows, "summary", frames);
    if (which == OUTSIDE_TABLE)
        print_outside(&rows, frames);
    if (which == WAITS_TABLE)
        print_waits(&rows, frames);
    for (size_t i = 0; which == CHANGES_TABLE && i < frames->change_count; i++)
        print_change(&rows, view, &frames->changes[i]);
    for (size_t i = 0; which == CAUSES_TABLE && i < frames->cause_count; i++)
        print_cause(&rows, view, &frames->causes[i]);
    for (size_t i = 0; frame_tables[which].print != NULL && i < frames->worst_count; i++)
        frame_tables[which].print(&rows, frame_tables[which].kind, view, frames->worst[i]);
    for (size_t i = 0; which == UNFINISHED_TABLE && i < frames->thread_count; i++)
        if (unfinished_frame(&frames->threads[i]) != NULL) {
            print_times(&rows, "unfinished", unfinished_frame(&frames->threads[i]));
            print_zone_name(&rows, frames->whole->names, frames->threads[i].stopped_in);
        }
}

void begin_every_frame(table *rows, table_format format)
{
    table_begin(rows, standard_output(), format, COLUMNS(time_columns));
}

void print_frame_row(table *rows, const frame *ended)
{
    print_times(rows, "frame", ended);
    print_busy_time(rows, ended);
}

void print_live_summary(const frames_view *view)
{
    table rows;
    begin_table(&rows, view, SUMMARY_TABLE);
    print_summary(&rows, "live_summary", view->frames);
}

void print_live_spike(const frames_view *view, const frame *slow)
{
    table rows;
    begin_table(&rows, view, WORST_TABLE);
    print_worst(&rows, "live_spike", view, slow);
}
