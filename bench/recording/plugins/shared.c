/* The recorder in the shared library. This file is a module of its own, so that its calls go there. */
#define BENCH_RECORDER "tprof-shared"
#define BENCH_ONLY " literal dynamic next "
#include "in_buffer.h"
