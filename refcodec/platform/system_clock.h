#ifndef TPROF_SYSTEM_CLOCK_H
#define TPROF_SYSTEM_CLOCK_H

#include <stdint.h>
#include <time.h>

#define TPROF_NS_PER_SECOND 1000000000

uint64_t tprof_internal_read_ns(clockid_t clock);

#endif
