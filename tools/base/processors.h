#ifndef TOOLS_BASE_PROCESSORS_H
#define TOOLS_BASE_PROCESSORS_H

#include <sched.h>

/* How many this process may run on. */
static inline int usable_processors(void)
{
    cpu_set_t usable;
    return sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : 1;
}

#endif
