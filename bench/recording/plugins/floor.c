/* The floor: a bare reading of the clock for each event, and nothing else. */
#include "bench/recording/recorders.h"

#define BENCH_RECORDER "floor"
#define BENCH_ONLY " literal irregular dynamic-irregular work two-threads sustained sites "
#define BENCH_KEEPS_NOTHING true
#define BENCH_MANY_SITES
/* The assembly is empty, but differs at each site. So each site keeps a reading of its own, and a workload's
 * branches have different targets, as they have with any recorder. */
#define BENCH_BEGIN(state, name)                                                                             \
    (void)bench_counter(inputs);                                                                             \
    __asm__ __volatile__("" : : "i"(__COUNTER__))
#define BENCH_BEGIN_DYNAMIC BENCH_BEGIN
#define BENCH_END(state) BENCH_BEGIN(state, NULL)

#include "stateless.h"

#include "bench/recording/plugin.h"
