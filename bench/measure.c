#include "measure.h"

#include "results.h"

#include <argp.h>
#include <err.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define MAX_THRESHOLDS 256
#define DEFAULT_TRIALS 15

typedef struct threshold {
    const bench_result *result, *baseline;
    double max_ratio;
} threshold;

typedef struct benchmark {
    bench_result *results;
    size_t count;
    unsigned trials;
    bool wants_json, wants_list, has_filter, checks_targets;
    threshold thresholds[MAX_THRESHOLDS];
    size_t threshold_count;
} benchmark;

static bench_result *find_case(benchmark *run, const char *name)
{
    for (size_t i = 0; i < run->count; i++)
        if (strcmp(run->results[i].of->name, name) == 0)
            return &run->results[i];
    errx(2, "no case is called '%s'; --list names them", name);
}

static void select_case(benchmark *run, bench_result *result)
{
    result->is_selected = true;
    if (result->of->baseline && !result->baseline) {
        bench_result *baseline = find_case(run, result->of->baseline);
        result->baseline = baseline;
        select_case(run, baseline);
    }
}

static void select_matching(benchmark *run, const char *pattern)
{
    bool has_match = false;
    for (size_t i = 0; i < run->count; i++) {
        if (fnmatch(pattern, run->results[i].of->name, 0) == 0) {
            select_case(run, &run->results[i]);
            has_match = true;
        }
    }
    if (!has_match)
        errx(2, "no case matches '%s'; --list names them", pattern);
}

static void add_threshold(benchmark *run, const char *name, const char *baseline, double max_ratio)
{
    bench_result *result = find_case(run, name);
    if (!baseline && !result->of->baseline)
        errx(2, "'%s' has no baseline; name one, as in CASE:BASELINE=RATIO", name);
    bench_result *other = find_case(run, baseline ? baseline : result->of->baseline);
    select_case(run, result);
    select_case(run, other);
    bench_require(run->threshold_count < MAX_THRESHOLDS, "too many thresholds");
    run->thresholds[run->threshold_count++] = (threshold){result, other, max_ratio};
}

static double parse_positive(const char *text)
{
    char *end = NULL;
    double number = strtod(text, &end);
    if (*end || !(number > 0))
        errx(2, "'%s' is not a positive number", text);
    return number;
}

static void parse_threshold(benchmark *run, char *text)
{
    char *names = strsep(&text, "=");
    if (!text)
        errx(2, "a threshold is CASE=RATIO or CASE:BASELINE=RATIO");
    const char *name = strsep(&names, ":");
    add_threshold(run, name, names, parse_positive(text));
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    benchmark *run = state->input;
    switch (key) {
    case 'j':
        run->wants_json = true;
        return 0;
    case 'l':
        run->wants_list = true;
        return 0;
    case 'q':
        bench_is_quick = true;
        return 0;
    case 'c':
        run->checks_targets = true;
        return 0;
    case 'n':
        if (parse_positive(argument) < 1 || parse_positive(argument) > BENCH_MAX_TRIALS)
            errx(2, "--trials takes 1 to %d", BENCH_MAX_TRIALS);
        run->trials = (unsigned)parse_positive(argument);
        return 0;
    case 'f':
        run->has_filter = true;
        select_matching(run, argument);
        return 0;
    case 't':
        parse_threshold(run, argument);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static void parse_options(benchmark *run, int argc, char **argv)
{
    static const struct argp_option options[] = {
        {"json", 'j', NULL, 0, "Print one line of JSON in place of the table", 0},
        {"list", 'l', NULL, 0, "Name the cases and run none", 0},
        {"filter", 'f', "GLOB", 0, "Run only these cases and their baselines; may be repeated", 0},
        {"trials", 'n', "N", 0, "Time each case N times", 0},
        {"quick", 'q', NULL, 0, "Do a hundredth of the work, once: a check, not a measurement", 0},
        {"threshold", 't', "CASE[:BASELINE]=RATIO", 0,
         "Exit 1 if CASE takes over RATIO times as long as its baseline; may be repeated", 0},
        {"check-targets", 'c', NULL, 0, "Exit 1 if a case misses its own target", 0},
        {0}};
    argp_err_exit_status = 2;
    argp_parse(&(struct argp){.options = options, .parser = parse_option}, argc, argv, 0, NULL, run);
    if (!run->has_filter)
        select_matching(run, "*");
    if (run->trials == 0)
        run->trials = bench_is_quick ? 1 : DEFAULT_TRIALS;
    for (size_t i = 0; run->checks_targets && i < run->count; i++) {
        const bench_case *of = run->results[i].of;
        if (run->results[i].is_selected && bench_target_of(of) > 0)
            add_threshold(run, of->name, NULL, bench_target_of(of));
    }
}

static void run_rounds(benchmark *run)
{
    for (size_t i = 0; i < run->count && !bench_is_quick; i++)
        if (run->results[i].is_selected && run->results[i].of->max_trials == 0)
            bench_run_trial(run->results[i].of);
    for (unsigned round = 0; round < run->trials; round++) {
        for (size_t i = 0; i < run->count; i++) {
            bench_result *result = &run->results[i];
            if (result->is_selected && (result->of->max_trials == 0 || round < result->of->max_trials))
                result->trials[result->trial_count++] = bench_run_trial(result->of);
        }
    }
}

static int check_thresholds(const benchmark *run)
{
    int status = 0;
    for (size_t i = 0; i < run->threshold_count; i++) {
        const threshold *limit = &run->thresholds[i];
        double ratio = bench_ratio_of(limit->result, limit->baseline);
        bool is_over = ratio > limit->max_ratio;
        warnx("%s takes %.3f times as long as %s, %s the threshold of %g", limit->result->of->name, ratio,
              limit->baseline->of->name, is_over ? "over" : "within", limit->max_ratio);
        status |= is_over;
    }
    return status;
}

int bench_main(int argc, char **argv, const char *title, const bench_case *cases, size_t count)
{
    benchmark run = {.results = calloc(count, sizeof(bench_result)), .count = count};
    bench_trial *trials = calloc(count * BENCH_MAX_TRIALS, sizeof *trials);
    if (!run.results || !trials)
        errx(2, "out of memory");
    for (size_t i = 0; i < count; i++)
        run.results[i] = (bench_result){.of = &cases[i], .trials = trials + i * BENCH_MAX_TRIALS};
    parse_options(&run, argc, argv);
    int status = 0;
    if (run.wants_list) {
        for (size_t i = 0; i < count; i++)
            puts(cases[i].name);
    } else {
        run_rounds(&run);
        (run.wants_json ? bench_print_json : bench_print_table)(title, run.results, count);
        fflush(stdout);
        status = check_thresholds(&run);
    }
    free(trials);
    free(run.results);
    return status;
}
