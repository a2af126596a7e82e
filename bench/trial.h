/* A benchmark's case, and one timed trial of it. */
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include <tprof/format.h>

TPROF_BEGIN_DECLS

#define BENCH_MAX_FIGURES 6

typedef struct bench_trial {
    bool counts_cpu_time;
    double started, ns, units;
    size_t figure_count;
    const char *figure_names[BENCH_MAX_FIGURES];
    double figures[BENCH_MAX_FIGURES];
} bench_trial;

typedef struct bench_case {
    const char *name; /* such as "zone/literal"; no ':' or '=' */
    const char *unit; /* what bench_stop counts, such as "zone" */
    void (*run)(bench_trial *trial, void *context);
    void *context;
    const char *baseline; /* the name of another case, or NULL */
    double max_ratio;     /* the target, as time over the baseline's; 0 for none */
    double min_speedup;   /* or as the baseline's time over this case's */
    unsigned max_trials;  /* for a long case, fewer than --trials and no warm-up; 0 for no limit */
    bool counts_cpu_time; /* of all threads and waited-for children, in place of elapsed time */
} bench_case;

/* A trial may time several stretches: their times and units add up. */
void bench_start(bench_trial *trial);
void bench_stop(bench_trial *trial, double units);

/* For a trial that measures some time itself. */
void bench_add(bench_trial *trial, double ns, double units);

/* Nanoseconds per unit so far, from which to derive a figure. */
double bench_ns_per_unit(const bench_trial *trial);

/* Reports one more number, such as "bytes_per_zone", which gets a column and is given as a median. */
void bench_figure(bench_trial *trial, const char *name, double value);

/* Ends the program with status 2 unless the condition holds. */
void bench_require(bool condition, const char *complaint);

/* The same without a condition, and with a complaint as for printf. */
__attribute__((format(printf, 1, 2), noreturn)) void bench_fail(const char *format, ...);

extern bool bench_is_quick; /* set by --quick */

/* An amount of work, cut to a hundredth (but at least 1) by --quick. For use inside a trial. */
size_t bench_scaled(size_t amount);

bench_trial bench_run_trial(const bench_case *of);

TPROF_END_DECLS

#endif
