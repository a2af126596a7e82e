/* Version 2 through the library. The context of each case is an input_file of a capture, and the unit an
 * event of the same zones in version 1, which is what the baseline reads. */
#ifndef BENCH_READING_VERSION2_CASES_H
#define BENCH_READING_VERSION2_CASES_H

#include "bench/measure.h"
#include "inputs.h"

void time_reader2(bench_trial *trial, void *context);
void time_zone_reader2(bench_trial *trial, void *context);

/* Times packing the file with zstd -1, per zone. Its figures are the bytes a zone before and after, and those
 * of our .utrace export. */
void time_packing(bench_trial *trial, void *context);

/* A one-thread capture in version 2, `copies` times over, each after the one before. */
void write_repeated_capture(input_file *file);

#endif
