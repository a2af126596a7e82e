/* The two kinds of trial in the recording benchmark. */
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
    uint64_t bytes; /* that its last trial wrote */
} recording_case;

/* The context is a recording_case. */
void time_recording(bench_trial *trial, void *context);

/* The floor, plus a bare write of as many bytes as a session wrote. */
typedef struct floor_and_write_case {
    bench_workload_function *floor;
    const recording_case *session;
} floor_and_write_case;

void time_floor_and_write(bench_trial *trial, void *context);

#endif
