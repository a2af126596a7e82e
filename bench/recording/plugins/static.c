/* The recorder, from C, statically linked. */
#define BENCH_RECORDER "tprof"
#include "in_buffer.h"
