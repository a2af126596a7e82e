/* The library's public entries, each run over a whole stream in memory. */
#ifndef BENCH_SCALING_LIBRARY_JOBS_H
#define BENCH_SCALING_LIBRARY_JOBS_H

#include "bench/measure.h"
#include "samples.h"

typedef void library_job(bench_trial *trial, const workload *stream);

library_job time_decoding, time_zones, time_variables, time_classifying, time_validating,
    time_validating_in_parallel, time_slices, time_seeking, time_listing, time_encoding, time_recording,
    time_session;

/* For a sample of several threads. */
void time_framing(bench_trial *trial, const input_file *file);

#endif
