/* The session in the shared library. */
#define BENCH_RECORDER "session-shared"
#define BENCH_ONLY " literal "
#include "in_session.h"
