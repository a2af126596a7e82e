/* The session from C++, with the static library linked into the executable. */
#define BENCH_RECORDER "session-c++"
#define BENCH_ONLY " literal next scoped "
#include "in_session.h"
