/* The session in the shared library, which is loaded with the program. */
#define BENCH_RECORDER "session-shared"
#define BENCH_ONLY " literal next scoped "
#include "in_session.h"
