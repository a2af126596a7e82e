/* The recorder on a buffer of BUFFER_SIZE(room) bytes, in C or C++. */
#include "tprof_calls.h"

#define RECORDER(state) ((tprof_recorder *)(state))

#ifndef BUFFER_SIZE
#define BUFFER_SIZE(room) (room)
#endif

static void *bench_open(size_t room)
{
    tprof_recorder *recorder = (tprof_recorder *)(void *)bench_take_buffer(sizeof *recorder);
    tprof_recorder_init(recorder, bench_take_buffer(room), BUFFER_SIZE(room), tprof_system_clock());
    return recorder;
}

static void bench_flush(void *state)
{
    size_t used = 0;
    tprof_recorder_data(RECORDER(state), &used);
}

static bench_tally bench_close(void *state)
{
    size_t used = 0;
    const uint8_t *bytes = tprof_recorder_data(RECORDER(state), &used);
    return bench_tally_stream(bytes, used);
}

#include "bench/recording/plugin.h"
