/* The session, with the static library linked into a plugin. */
#define BENCH_RECORDER "session-plugin"
#define BENCH_ONLY " literal next scoped "
#include "in_session.h"
