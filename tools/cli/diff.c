#include "results.h"

#include "tools/analysis/diff/comparison.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BASE, NEW, SIDE_COUNT };

typedef struct diff_run {
    comparison_limits limits;
    frame_rule rule;
    word_list files[SIDE_COUNT];
    compared_side sides[SIDE_COUNT];
    name_table names;
    output frames_are; /* in the first run */
    size_t cut_counts[SIDE_COUNT];
    output cut_runs; /* the files of the new runs that did not finish */
} diff_run;

static void settle_files(diff_run *run, const capture_options *given)
{
    bool has_options = run->files[BASE].count + run->files[NEW].count > 0;
    if (has_options ? given->file_count > 0 || run->files[BASE].count == 0 || run->files[NEW].count == 0
                    : given->file_count != SIDE_COUNT)
        die("diff takes two captures, BASE and NEW, or a --base=FILE or --new=FILE for each run; "
            "'tprof convert --to=tprof2' merges one run's files");
    size_t piped = 0;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        word_list *files = &run->files[side];
        if (!has_options)
            APPEND(files->words, files->count, files->capacity, given->files[side]);
        for (size_t i = 0; i < files->count; i++)
            piped += strcmp(files->words[i], "-") == 0;
        run->sides[side] = (compared_side){allocate(files->count, sizeof(run_costs)), files->count};
    }
    if (piped > 1)
        die("only one capture can be standard input");
}

typedef struct run_reader {
    statistics stats;
    frame_analysis frames;
} run_reader;

static void take(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    run_reader *reader = whole->context;
    statistics_take(&reader->stats, thread->index, events, count);
    frames_take(&reader->frames, thread->index, events, count);
}

/* A flight recorder dumps in the middle of a frame for other reasons than a signal, too. */
static void note_ending(diff_run *run, size_t side, const frame_analysis *frames, const char *file)
{
    const capture *whole = frames->whole;
    /* Version 1 has no end to lack. Workers may well be inside a zone when a program exits. */
    size_t main = frames->main != NULL ? (size_t)(frames->main - frames->threads) : 0;
    bool is_stopped =
        main < whole->thread_count && whole->threads[main] != NULL && whole->threads[main]->is_stopped;
    if (whole->dump.is_known ? !whole->dump.is_death : !whole->is_unfinished && !is_stopped)
        return;
    run->cut_counts[side]++;
    if (side == NEW)
        output_format(&run->cut_runs, "%s%s", run->cut_runs.used > 0 ? ", " : "", file);
}

/* Returns the exit status that the run calls for, and clears `is_comparable` if it has nothing to compare. */
static int read_run(diff_run *run, capture_options options, size_t side, size_t place, bool *is_comparable)
{
    char **file = options.files = &run->files[side].words[place];
    options.file_count = 1;
    find_named_thread(&options);
    run_reader reader = {.stats.names = &run->names, .frames.rule = run->rule};
    capture whole = {.options = &options,
                     .view = VIEW_ANALYSIS,
                     .names = &run->names,
                     .receive = take,
                     .context = &reader};
    reader.frames.whole = &whole;
    int status = capture_read(&whole), lack = EXIT_FINE;
    frames_finish(&reader.frames);
    note_ending(run, side, &reader.frames, *file);
    if (reader.stats.pool_count == 0) {
        message("%s has no zones%s, so nothing can be compared", *file,
                options.start > 0 || options.end != NO_END ? " in that range" : "");
        lack = EXIT_AT_FAULT;
    } else if (is_rule_given(&run->rule) && frame_total(&reader.frames) == 0) {
        message("%s cannot be compared frame by frame", *file);
        lack = report_frame_choice(&reader.frames);
    }
    *is_comparable &= lack == EXIT_FINE;
    run->sides[side].runs[place] = run_costs_of(&reader.stats, &reader.frames);
    if (run->frames_are.used == 0)
        describe_choice(&run->frames_are, &reader.frames.choice);
    statistics_free(&reader.stats);
    frames_free(&reader.frames);
    capture_free(&whole);
    return status != EXIT_FINE ? status : lack;
}

/* Each is blank for NaN. */
static void print_time_figure(table *rows, double ns)
{
    if (isnan(ns))
        table_blank(rows);
    else
        table_duration(rows, ns < 0x1p64 ? (uint64_t)(ns + 0.5) : UINT64_MAX);
}

static void print_real(table *rows, double number, const char *sign, int decimals, const char *unit)
{
    if (!isfinite(number)) {
        table_blank(rows);
        return;
    }
    char text[64];
    if (rows->format == FORMAT_TEXT)
        snprintf(text, sizeof text, "%s%.*f%s", number > 0 ? sign : "", decimals, number, unit);
    else
        snprintf(text, sizeof text, "%.3f", number);
    table_number(rows, text, text);
}

static void print_side(table *rows, const side_figures *side, bool is_per_frame)
{
    table_count(rows, (uint64_t)side->of[FIGURE_CALLS]);
    print_real(rows, is_per_frame && side->calls > 0 ? side->calls : NAN, "", side->calls < 0.1 ? 4 : 2, "");
    print_time_figure(rows, side->of[FIGURE_TOTAL]);
    print_time_figure(rows, side->of[FIGURE_SELF]);
    print_time_figure(rows, side->of[FIGURE_MEDIAN]);
}

static void print_change(table *rows, const diff_run *run, const name_change *change, bool is_per_frame)
{
    static const char *const words[] = {"same",   "minor",       "unsure", "moved",   "slower", "more_calls",
                                        "faster", "fewer_calls", "added",  "removed", "spikes", "wait"};
    const side_figures *base = &change->base, *next = &change->next;
    table_word(rows, words[change->judged]);
    table_flag(rows, change->is_regression, "!");
    print_time_figure(rows, base->cost);
    print_time_figure(rows, next->cost);
    table_growth(rows, (int64_t)fmax(fmin(round(change->gain), 0x1p62), -0x1p62));
    print_time_figure(rows, change->noise);
    print_real(rows, 100 * change->gain / base->cost, "+", 1, "%");
    print_real(rows, 100 * change->noise / base->cost, "", 1, "%");
    print_side(rows, base, is_per_frame);
    print_side(rows, next, is_per_frame);
    print_real(rows, 100 * (next->of[FIGURE_MEDIAN] / base->of[FIGURE_MEDIAN] - 1), "+", 1, "%");
    table_known_name(rows, &run->names, change->name);
    table_site(rows, &run->names, name_site_of(&run->names, change->name));
}

static void print_changes(const diff_run *run, const comparison *found, const shared_options *shared)
{
    const table_column columns[] = {
        {"verdict", "verdict", -11},
        {"regression", "", 1},
        {"base_cost_ns", "base cost", 9},
        {"new_cost_ns", "new cost", 9},
        {"gain_ns", "gain", 10},
        {"noise_ns", NULL, 0},
        {"change_percent", "change", 8},
        {"noise_percent", "noise", 7},
        {"base_calls", found->is_per_frame ? NULL : "base calls", 10},
        {"base_calls_per_frame", found->is_per_frame ? "base calls" : NULL, 10},
        {"base_total_ns", NULL, 0},
        {"base_self_ns", NULL, 0},
        {"base_p50_ns", NULL, 0},
        {"new_calls", found->is_per_frame ? NULL : "new calls", 10},
        {"new_calls_per_frame", found->is_per_frame ? "new calls" : NULL, 10},
        {"new_total_ns", NULL, 0},
        {"new_self_ns", NULL, 0},
        {"new_p50_ns", NULL, 0},
        {"p50_change_percent", NULL, 0},
        {"name", "name", 0},
        SITE_COLUMNS,
    };
    table rows;
    table_begin(&rows, standard_output(), shared->format, columns,
                columns_in_use(COUNT_OF(columns), &shared->capture));
    for (size_t i = 0; i < found->count; i++)
        print_change(&rows, run, &found->changes[i], found->is_per_frame);
}

static int compare(const diff_run *run, const shared_options *shared)
{
    comparison found = compare_sides(&run->sides[BASE], &run->sides[NEW], &run->names, &run->limits);
    print_changes(run, &found, shared);
    size_t regressions = 0, unsure = 0, waits = 0, spikes = 0;
    for (size_t i = 0; i < found.count; i++) {
        regressions += found.changes[i].is_regression;
        unsure += found.changes[i].judged == VERDICT_UNSURE;
        waits += found.changes[i].judged == VERDICT_WAIT;
        spikes += found.changes[i].judged == VERDICT_SPIKES;
    }
    free(found.changes);
    output *out = standard_output();
    if (shared->format == FORMAT_TEXT) {
        output_text(out, "\nA cost is self time over all threads, ");
        output_text(out, found.is_per_frame
                             ? "in a frame at its lower quartile. Frames are "
                             : "for the whole run. If the runs differ in length, give --frame");
        output_escaped(out, run->frames_are.buffer, found.is_per_frame ? run->frames_are.used : 0,
                       ESCAPE_MESSAGE);
        output_text(
            out, spikes > 0
                     ? ".\nA row of spikes has the time lost in spikes and outside the frames, for each frame"
                     : "");
        output_text(out,
                    waits > 0 ? ".\nA wait is not work, and so no regression; --idle says what is one" : "");
        output_format(out, ".\n%zu regression%s past %g%%, among %zu name%s.\n", regressions,
                      plural(regressions), run->limits.threshold_percent, found.count, plural(found.count));
        output_flush(out);
    }
    if (100 * found.common_growth > run->limits.threshold_percent)
        message("most names are slower, the median one by %.0f%%; a busier machine does that too",
                100 * found.common_growth);
    if (unsure > 0)
        message("%zu change%s past the threshold but within the noise. %s would settle it", unsure,
                unsure == 1 ? " is" : "s are",
                run->sides[BASE].count == 1 || run->sides[NEW].count == 1
                    ? "More runs, three a side and each with its own --base=FILE or --new=FILE,"
                    : "More runs, longer runs or a quieter machine");
    return regressions > 0 ? EXIT_AT_FAULT : EXIT_FINE;
}

int run_diff(int argc, char **argv)
{
    diff_run run = {.limits = {.threshold_percent = 20, .least_share_percent = -1, .rule = &run.rule},
                    .rule.guessing = GUESS_NAMED_LIKE_FRAMES};
    const command_option options[] = {
        {"base", "FILE", "A run from before the change; may be repeated", .list = &run.files[BASE]},
        {"new", "FILE", "A run from after it; may be repeated", .list = &run.files[NEW]},
        {"threshold", "PERCENT", "How much more a name must cost; by default, 20",
         .percent = &run.limits.threshold_percent, .most = 1000000},
        {"min-share", "PERCENT",
         "The least gain that matters, as a share of all the base's costs; by default, a tenth of the "
         "threshold and at most 2",
         .percent = &run.limits.least_share_percent, .most = 100},
        {0}};
    const command_line line = {"BASE NEW\n--base=FILE... --new=FILE...",
                               "Compare what each name costs: its self time over all threads, as the lower "
                               "quartile of the frames or else "
                               "for the run, and the time that it loses in spikes. Exit with 1 if either has "
                               "grown, or a new run did not finish.",
                               .takes = TAKES_FILES | TAKES_NO_FILE | TAKES_RANGE | TAKES_BY_SITE |
                                        TAKES_FORMAT | TAKES_PACE,
                               .frames = &run.rule, .options = options};
    shared_options shared = parse_command_line(&line, argc, argv);
    settle_files(&run, &shared.capture);
    if (run.limits.least_share_percent < 0)
        run.limits.least_share_percent = fmin(run.limits.threshold_percent / 10, 2);
    int status = EXIT_FINE;
    bool is_comparable = true;
    for (size_t side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < run.sides[side].count; i++) {
            int own_status = read_run(&run, shared.capture, side, i, &is_comparable);
            status = own_status > status ? own_status : status;
        }
    if (is_comparable && compare(&run, &shared) != EXIT_FINE)
        status = status > EXIT_AT_FAULT ? status : EXIT_AT_FAULT;
    if (run.cut_counts[NEW] > 0 && run.cut_counts[BASE] == 0) {
        output_flush(standard_output());
        message("%s crashed or was cut short, where the base finished; that is a failure",
                run.cut_runs.buffer);
        status = status > EXIT_AT_FAULT ? status : EXIT_AT_FAULT;
    }
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < run.sides[side].count; i++)
            free(run.sides[side].runs[i].names);
        free(run.sides[side].runs);
        free(run.files[side].words);
    }
    free(run.frames_are.buffer);
    free(run.cut_runs.buffer);
    free(run.rule.idle.words);
    name_table_free(&run.names);
    return status;
}
