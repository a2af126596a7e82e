/* The library's public entries, each timed over one input in memory, and checked against what that holds. */
#ifndef BENCH_READING_JOBS_H
#define BENCH_READING_JOBS_H

#include "bench/trial.h"

#include <stdint.h>

/* One thread of version 1, with what the reference found in it; or else a whole file, with their sums. */
typedef struct workload {
    uint8_t *bytes;
    size_t size, capacity;
    uint64_t event_count, zone_count, variable_count, checkpoint_count, last_time, depth;
} workload;

typedef struct library_job {
    const char *name;
    void (*run)(bench_trial *trial, workload *stream);
    enum { EACH_THREAD, WHOLE_FRAMING, VERSION2 } reads; /* a job on version 2 sets the `zone_count` */
} library_job;

/* An entry with no name ends it. */
extern const library_job library_jobs[];

#endif
