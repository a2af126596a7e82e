/* Reading through the library. The context of each is a workload, and the unit an event. */
#ifndef BENCH_READING_LIBRARY_CASES_H
#define BENCH_READING_LIBRARY_CASES_H

#include "bench/measure.h"

void time_baseline(bench_trial *trial, void *context);
void time_decoder(bench_trial *trial, void *context);
void time_zone_reader(bench_trial *trial, void *context);
void time_validator(bench_trial *trial, void *context);
void time_validator_on_two_threads(bench_trial *trial, void *context);

#endif
