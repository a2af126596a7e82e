#ifndef TPROF_SYSTEM_CLOCK_H
#define TPROF_SYSTEM_CLOCK_H

#include <stdint.h>
#include <time.h>

uint64_t tprof_internal_read_ns(clockid_t clock);

#endif
