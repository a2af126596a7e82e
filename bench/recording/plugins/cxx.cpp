/* The recorder, from C++. */
#define BENCH_RECORDER "tprof-c++"
#define BENCH_ONLY " literal scoped "
#include "in_buffer.h"
