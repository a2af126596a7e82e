/* The session in version 1, with its writer's time. */
#define BENCH_RECORDER "session-despiker"
#define BENCH_ONLY " literal "
#define SESSION_FORMAT TPROF_FORMAT_DESPIKER
#include "in_session.h"
