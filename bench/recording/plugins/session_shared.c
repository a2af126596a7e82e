/* The session in the shared library, called from a plugin. */
#define BENCH_RECORDER "session-shared"
#define BENCH_ONLY " literal next scoped "
#include "in_session.h"
