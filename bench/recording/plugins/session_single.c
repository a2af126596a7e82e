/* The session from the single header, in the executable. The build puts the header before this file. */
#define BENCH_RECORDER "session-single"
#define BENCH_ONLY " literal next scoped "
#include "in_session.h"
