/* Our macros as a plugin's, on the recorder that RECORDER(state) gives. */
#include "bench/recording/recorders.h"

#include <tprof/tprof.h>

#define BENCH_BEGIN(state, name) TPROF_BEGIN(RECORDER(state), name)
#define BENCH_BEGIN_DYNAMIC BENCH_BEGIN
#define BENCH_END(state) TPROF_END(RECORDER(state))
#define BENCH_NEXT(state, name) TPROF_NEXT(RECORDER(state), name)
#define BENCH_SCOPE(state, name) TPROF_ZONE(RECORDER(state), name)
#define BENCH_VARIABLE(state, name, value) TPROF_UINT_VALUE(RECORDER(state), name, value)
#define BENCH_CHECKPOINT(state) TPROF_ADD_CHECKPOINT(RECORDER(state))
