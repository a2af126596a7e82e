/* Counts what a workload asks for, which is what each recording must decode to. */
#include "bench/recording/recorders.h"

#include <string.h>

static bench_tally census;

#define BENCH_RECORDER "census"
#define BENCH_ONLY ""
#define BENCH_MANY_SITES
#define BENCH_BEGIN(state, name) (census.zones++, census.name_bytes += strlen(name))
#define BENCH_BEGIN_DYNAMIC BENCH_BEGIN
#define BENCH_NEXT BENCH_BEGIN
#define BENCH_SCOPE BENCH_BEGIN
#define BENCH_END(state) (void)0
#define BENCH_VARIABLE(state, name, value) census.variables++
#define BENCH_CHECKPOINT(state) census.checkpoints++

static void *bench_open(size_t room)
{
    (void)room;
    census = (bench_tally){0};
    return &census;
}

static void bench_flush(void *state)
{
    (void)state;
}

static bench_tally bench_close(void *state)
{
    return *(bench_tally *)state;
}

#include "bench/recording/plugin.h"
