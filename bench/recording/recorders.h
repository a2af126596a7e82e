/* What the recording benchmark knows of a recorder. To add one, see plugin.h. */
#ifndef BENCH_RECORDING_RECORDERS_H
#define BENCH_RECORDING_RECORDERS_H

#include <tprof/clock.h>

TPROF_BEGIN_DECLS

/* What a recording turns out to hold when it is decoded. */
typedef struct bench_tally {
    uint64_t bytes;
    uint64_t zones;
    uint64_t name_bytes; /* of those zones, with no terminators */
    uint64_t variables, checkpoints;
} bench_tally;

/* bench_close reports each zone's start and end with these, in the order in which they happened. The first
 * adds to the tally's zones and name_bytes. Times are in nanoseconds, from any origin. */
void bench_found_start(bench_tally *tally, const char *name, size_t size, uint64_t ns);
void bench_found_end(uint64_t ns);

/* Workloads run in rounds of this many zones, variables or checkpoints. */
#define BENCH_ROUND 8

/* With `latencies`, stores the counts of bench_counter that each event takes, and returns the end. */
typedef uint32_t *bench_workload_function(void *state, size_t rounds, uint32_t *latencies);

typedef struct bench_workload {
    const char *name;
    bench_workload_function *run;
} bench_workload;

typedef struct bench_recorder {
    const char *name;
    const char *only; /* the workloads to run, between spaces; NULL for all */
    bool keeps_nothing, has_writer;
    void *(*open)(size_t room);
    void (*stop)(void *state);
    bench_tally (*close)(void *state);
    const bench_workload *workloads; /* ended by one with no name */
} bench_recorder;

void bench_register(const bench_recorder *recorder);

/* A step of the irregular workloads: a zone, and the ends that follow its start. */
typedef struct bench_step {
    const char *name; /* of 1 to 32 bytes */
    uint8_t literal;  /* 0 to 7 */
    uint8_t ends;
} bench_step;

/* What the compiler must not see. The script is as long as any workload that follows it, and each 64
 * steps end all that they begin. */
typedef struct bench_inputs {
    const char *names[BENCH_ROUND], *long_names[BENCH_ROUND];
    const bench_step *script;
    tprof_clock clock;
    bool has_cpu_counter;
    void (*between_events)(void); /* pauses, in the pass that checks their times */
} bench_inputs;

const bench_inputs *bench_get_inputs(void);

TPROF_INLINE uint64_t bench_counter(const bench_inputs *inputs)
{
#ifdef TPROF_HAS_CPU_COUNTER
    if (TPROF_LIKELY(inputs->has_cpu_counter))
        return tprof_cpu_counter();
#endif
    return inputs->clock.read(inputs->clock.context);
}

/* Zeroed memory that is already mapped, and lasts for the trial. */
uint8_t *bench_take_buffer(size_t size);

/* Decodes and reports our own formats, and ends the program unless they are canonical and whole. */
bench_tally bench_tally_stream(const uint8_t *bytes, size_t size);
bench_tally bench_tally_framed_file(const char *path);
bench_tally bench_tally_version_2_file(const char *path);

/* A file name for the trial, under TMPDIR. */
const char *bench_scratch_path(void);

TPROF_END_DECLS

#endif
