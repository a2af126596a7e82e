/* Threads' names, for a program that was written for the Tracy profiler. */
#ifndef TPROF_TRACY_SYSTEM_HPP
#define TPROF_TRACY_SYSTEM_HPP

#include "../tracy/TracyC.h"

namespace tracy
{
TPROF_INLINE void SetThreadName(const char *name)
{
    (void)name;
    TracyCSetThreadName(name)
}

TPROF_INLINE void SetThreadNameWithHint(const char *name, int32_t /* group */)
{
    SetThreadName(name);
}
} // namespace tracy

#endif
