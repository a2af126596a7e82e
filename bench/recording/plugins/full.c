/* A recorder with no room, which drops and counts. */
#define BENCH_RECORDER "tprof-full"
#define BENCH_ONLY " literal "
#define BENCH_KEEPS_NOTHING true
#define BUFFER_SIZE(room) 8
#include "in_buffer.h"
