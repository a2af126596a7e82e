/* The floor: a bare reading of the clock for each event, and nothing else. */
#include "bench/recording/recorders.h"

#define BENCH_RECORDER "floor"
#define BENCH_ONLY " literal irregular dynamic-irregular work two-threads "
#define BENCH_KEEPS_NOTHING true
/* The assembly is empty. It differs at each site, so that a workload's own branches are not merged away. */
#define BENCH_BEGIN(state, name)                                                                             \
    __asm__ __volatile__("" : : "i"(__COUNTER__));                                                           \
    (void)bench_counter(inputs)
#define BENCH_BEGIN_DYNAMIC BENCH_BEGIN
#define BENCH_END(state) (void)bench_counter(inputs)

#include "stateless.h"

#include "bench/recording/plugin.h"
