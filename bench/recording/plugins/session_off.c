/* The calls of a program that is not being recorded. */
#include "tprof_calls.h"

#define RECORDER(state) tprof_thread()
#define BENCH_RECORDER "session-off"
#define BENCH_ONLY " literal "
#define BENCH_KEEPS_NOTHING true

#include "stateless.h"

#include "bench/recording/plugin.h"
