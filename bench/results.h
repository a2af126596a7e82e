/* What the harness has measured, and how it is shown. */
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include "trial.h"

#define BENCH_MAX_TRIALS 1000

typedef struct bench_result {
    const bench_case *of;
    const struct bench_result *baseline;
    bool is_selected;
    size_t trial_count;
    bench_trial *trials;
} bench_result;

typedef struct bench_spread {
    double lower_quartile, median, upper_quartile;
} bench_spread;

bench_spread bench_time_of(const bench_result *result);
double bench_ratio_of(const bench_result *result, const bench_result *baseline);

/* The case's target as a largest ratio, or 0. */
double bench_target_of(const bench_case *of);

/* Both leave out the cases that did not run. */
void bench_print_table(const char *title, const bench_result *results, size_t count);
void bench_print_json(const char *title, const bench_result *results, size_t count);

#endif
