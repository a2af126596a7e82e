/* The session, with the static library linked into the executable. */
#define BENCH_RECORDER "session"
#define BENCH_ONLY                                                                                           \
    " literal irregular work two-threads sustained sites dynamic dynamic-long dynamic-irregular next "       \
    "scoped variable "
#define BENCH_MANY_SITES
#include "in_session.h"
