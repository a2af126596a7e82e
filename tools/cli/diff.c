#include "analysis_options.h"
#include "commands.h"
#include "result_cells.h"

#include "tools/analysis/comparison.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { KEY_THRESHOLD = FIRST_ANALYSIS_KEY, KEY_MIN_SHARE };

typedef struct diff_options {
    comparison_limits limits;
    frame_rule rule;
} diff_options;

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    diff_options *options = state->input;
    if (key == KEY_THRESHOLD)
        options->limits.threshold_percent = percent_argument("--threshold", argument, 1e6);
    else if (key == KEY_MIN_SHARE)
        options->limits.least_share_percent = percent_argument("--min-share", argument, 100);
    else
        return parse_frame_option(&options->rule, key, argument);
    return 0;
}

static void take(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    compared_run_take(whole->context, thread->index, events, count);
}

static int read_run(compared_run *run, capture_options options, size_t file)
{
    options.files += file;
    options.file_count = 1;
    capture whole = {.options = &options,
                     .view = VIEW_ANALYSIS,
                     .names = run->stats.names,
                     .receive = take,
                     .context = run};
    int status = capture_read(&whole);
    capture_free(&whole);
    return status;
}

static void print_side(table *rows, const compared_side *side)
{
    table_count(rows, side->calls);
    if (side->frame_count > 0 && side->calls > 0) {
        char text[40];
        snprintf(text, sizeof text, "%.2f", (double)side->calls / (double)side->frame_count);
        table_number(rows, text, text);
    } else {
        table_blank(rows);
    }
    table_duration(rows, side->total);
    table_duration(rows, side->self);
    if (side->whole_calls > 0)
        table_duration(rows, side->median);
    else
        table_blank(rows);
}

/* Returns whether both runs have the name. */
static bool print_change(table *rows, const ranked *change, compared_run *base, compared_run *next)
{
    compared_side before = compared_side_of(base, change->index),
                  after = compared_side_of(next, change->index);
    table_word(rows, verdict_word((verdict)change->group));
    table_flag(rows, is_regression((verdict)change->group), "");
    print_side(rows, &before);
    print_side(rows, &after);
    if (before.median > 0 && after.whole_calls > 0) {
        char exact[40], readable[40];
        double percent = percent_of(after.median, before.median) - 100;
        snprintf(exact, sizeof exact, "%.3f", percent);
        snprintf(readable, sizeof readable, "%+.1f%%", percent);
        table_number(rows, exact, readable);
    } else {
        table_blank(rows);
    }
    table_name(rows, change->name.bytes, change->name.size, 0);
    return before.calls > 0 && after.calls > 0;
}

static void begin_changes(table *rows, table_format format)
{
    static const table_column columns[] = {
        {"verdict", "verdict", -11},
        {"regression", NULL, 0},
        {"base_calls", "base calls", 10},
        {"base_calls_per_frame", "per frame", 9},
        {"base_total_ns", NULL, 0},
        {"base_self_ns", NULL, 0},
        {"base_p50_ns", "median", 9},
        {"new_calls", "new calls", 10},
        {"new_calls_per_frame", "per frame", 9},
        {"new_total_ns", NULL, 0},
        {"new_self_ns", NULL, 0},
        {"new_p50_ns", "median", 9},
        {"p50_change_percent", "change", 8},
        {"name", "name", 0},
    };
    table_begin(rows, standard_output(), format, columns, COUNT_OF(columns));
}

static bool has_zones(const statistics *stats)
{
    bool has_any = false;
    for (size_t i = 0; i < stats->thread_count; i++)
        has_any |= stats->threads[i].zones > 0;
    return has_any;
}

static int compare(compared_run *base, compared_run *next, const diff_options *options, table_format format)
{
    size_t count, shared = 0, regressions = 0;
    ranked *changes = compare_runs(base, next, &options->limits, &count);
    table rows;
    begin_changes(&rows, format);
    for (size_t i = 0; i < count; i++) {
        shared += print_change(&rows, &changes[i], base, next);
        regressions += is_regression((verdict)changes[i].group);
    }
    free(changes);
    if (format == FORMAT_TEXT)
        output_format(standard_output(), "\n%zu regression%s past %g%%, among %zu name%s in both captures.\n",
                      regressions, plural(regressions), options->limits.threshold_percent, shared,
                      plural(shared));
    bool was_chosen = options->rule.name != NULL || options->rule.level != 0;
    if (was_chosen && (base->frames.durations.count == 0 || next->frames.durations.count == 0))
        report_no_frames(&options->rule, NULL, 0);
    /* A run that recorded nothing must not pass for one that is as fast. */
    if (has_zones(&base->stats) && !has_zones(&next->stats)) {
        message("the new capture has no zones, so nothing could be compared");
        return EXIT_AT_FAULT;
    }
    return regressions > 0 ? EXIT_AT_FAULT : EXIT_FINE;
}

int run_diff(int argc, char **argv)
{
    static const struct argp_option own_options[] = {
        {"threshold", KEY_THRESHOLD, "PERCENT", 0, "How much slower is a regression; by default, 20", 0},
        {"min-share", KEY_MIN_SHARE, "PERCENT", 0,
         "Slowing that costs less than this share of the active time must be well past the threshold; by "
         "default, a tenth of the threshold and at most 2",
         0},
        FRAME_OPTIONS,
        {0}};
    static const struct argp own = {
        .options = own_options,
        .parser = parse_option,
        .args_doc = "BASE NEW",
        .doc =
            "Compare two captures name by name. Exit with 1 if a zone has got slower, or is called much more "
            "in each frame, by more than noise, rare spikes or the length of the runs can explain."};
    diff_options options = {.limits = {.threshold_percent = 20, .least_share_percent = -1}};
    shared_options shared =
        parse_command_line(&own, &options, TAKES_FILES | TAKES_RANGE | TAKES_FORMAT, argc, argv);
    if (shared.capture.file_count != 2)
        die("diff takes two captures, BASE and NEW; 'tprof convert --to=despiker' merges a run's files into "
            "one");
    if (strcmp(shared.capture.files[0], "-") == 0 && strcmp(shared.capture.files[1], "-") == 0)
        die("only one of BASE and NEW can be standard input");
    if (options.limits.least_share_percent < 0)
        options.limits.least_share_percent = fmin(options.limits.threshold_percent / 10, 2);
    name_table names = {0};
    compared_run base = compared_run_new(&names, options.rule), next = base;
    int base_status = read_run(&base, shared.capture, 0);
    int next_status = read_run(&next, shared.capture, 1);
    int status = compare(&base, &next, &options, shared.format);
    compared_run_free(&base);
    compared_run_free(&next);
    name_table_free(&names);
    return base_status != EXIT_FINE ? base_status : next_status != EXIT_FINE ? next_status : status;
}
