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

#include "trial.h"

TPROF_BEGIN_DECLS

/* Parses the options, runs and reports. Returns the exit status: 1 if a threshold is exceeded. */
int bench_main(int argc, char **argv, const char *title, const bench_case *cases, size_t count);

TPROF_END_DECLS

#endif
