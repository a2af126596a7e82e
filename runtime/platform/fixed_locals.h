/* A short way to a thread-local. Code that may end up in a plugin must call the loader to find one, or else
 * claim scarce room for all the plugin's own. But a module that was loaded with the program has them at the
 * same offset from every thread's pointer, and can find that out when it runs. */
#ifndef TPROF_FIXED_LOCALS_H
#define TPROF_FIXED_LOCALS_H

#include "platform.h"

#if defined(__GLIBC__) && defined(__x86_64__) && defined(__LP64__)
#define TPROF_HAS_FIXED_LOCALS

TPROF_BEGIN_HIDDEN

/* Returns 0 if it may differ between threads. It takes the loader's lock. */
intptr_t tprof_os_fixed_offset(const void *thread_local_variable);

TPROF_END_HIDDEN

TPROF_INLINE void *tprof_os_load_fixed(intptr_t offset)
{
    void *value;
    __asm__ __volatile__("mov {%%fs:(%1), %0|%0, fs:[%1]}" : "=r"(value) : "r"(offset) : "memory");
    return value;
}

TPROF_INLINE void tprof_os_store_fixed(intptr_t offset, void *value)
{
    __asm__ __volatile__("mov {%0, %%fs:(%1)|fs:[%1], %0}" : : "r"(value), "r"(offset) : "memory");
}

#else
#define tprof_os_load_fixed(offset) NULL
#define tprof_os_store_fixed(offset, value) (void)0
#endif

#endif
