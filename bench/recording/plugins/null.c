/* A null recorder. The pointer is loaded for each event, so that no test can be hoisted. */
#include "tprof_calls.h"

static tprof_recorder *volatile null_recorder;

#define RECORDER(state) null_recorder
#define BENCH_RECORDER "tprof-null"
#define BENCH_ONLY " literal "
#define BENCH_KEEPS_NOTHING true

#include "stateless.h"

#include "bench/recording/plugin.h"
