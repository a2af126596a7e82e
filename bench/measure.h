/* The harness that every benchmark program shares. A program lists its cases and calls bench_main:
 *
 *     static void time_sum(bench_trial *trial, void *context)
 *     {
 *         prepare(context);
 *         bench_start(trial);
 *         uint64_t total = sum(context);
 *         bench_stop(trial, item_count);
 *         bench_require(total == expected, "the sum is wrong");
 *     }
 *
 * A round runs one trial of each case, so drift in the machine's speed reaches all cases alike. A
 * ratio is the median, over the rounds, of a case's time per unit over its baseline's in that round. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include <tprof/format.h>

TPROF_BEGIN_DECLS

#define BENCH_MAX_FIGURES 6

typedef struct bench_trial bench_trial;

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

/* An amount of work, cut to a hundredth (but at least 1) by --quick. For use inside a trial. */
size_t bench_scaled(size_t amount);

/* Parses the options, runs and reports. Returns the exit status: 1 if a threshold is exceeded. */
int bench_main(int argc, char **argv, const char *title, const bench_case *cases, size_t count);

TPROF_END_DECLS

#endif
