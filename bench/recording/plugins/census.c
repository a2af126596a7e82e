/* Counts what a workload asks for, which is what each recording must decode to. With a state, it
 * also lists the starts and ends for the audit. */
#include "bench/recording/audit.h"

#include <string.h>

static bench_tally census;

static void end_scope(void **state)
{
    if (*state)
        bench_ask(NULL, true);
}

#define BENCH_RECORDER "census"
#define BENCH_ONLY ""
#define BENCH_MANY_SITES
#define ASK(state, name, needs_reading) ((state) ? bench_ask(name, needs_reading) : (void)0)
#define BENCH_BEGIN(state, name) (census.zones++, census.name_bytes += strlen(name), ASK(state, name, true))
#define BENCH_BEGIN_DYNAMIC BENCH_BEGIN
#define BENCH_NEXT(state, name) (ASK(state, NULL, false), BENCH_BEGIN(state, name))
#define BENCH_SCOPE(state, name)                                                                             \
    BENCH_BEGIN(state, name);                                                                                \
    void *scope __attribute__((cleanup(end_scope), unused)) = (state)
#define BENCH_END(state) ASK(state, NULL, true)
#define BENCH_VARIABLE(state, name, value) census.variables++
#define BENCH_CHECKPOINT(state) census.checkpoints++

static void *bench_open(size_t room)
{
    (void)room;
    census = (bench_tally){0};
    return NULL;
}

static void bench_flush(void *state)
{
    (void)state;
}

static bench_tally bench_close(void *state)
{
    (void)state;
    return census;
}

#include "bench/recording/plugin.h"
