/* A trial of the recording benchmark. */
#ifndef BENCH_RECORDING_TRIALS_H
#define BENCH_RECORDING_TRIALS_H

#include "bench/measure.h"
#include "recorders.h"

typedef struct recording_case {
    const bench_recorder *recorder, *census;
    bench_workload_function *run, *count; /* the same workload on each of those */
    size_t rounds;
    unsigned threads;
    unsigned events_per_unit;
    bool leaves_out_writer; /* then the time is the recording thread's, waits included */
    bool counts_instructions;
    bool is_audited;
    double least_ns;     /* for a unit, by the audit */
    double instructions; /* for a unit */
} recording_case;

/* The context is a recording_case. */
void time_recording(bench_trial *trial, void *context);

#endif
