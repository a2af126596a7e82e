/* A lock that a signal handler may take, which a mutex is not. Its waiters poll, since it is seldom held. */
#ifndef TPROF_LOCK_H
#define TPROF_LOCK_H

#include "platform.h"

/* The thread that holds it, or 0. */
typedef atomic_uintptr_t tprof_lock;

TPROF_INLINE bool tprof_try_to_take(tprof_lock *lock)
{
    uintptr_t nobody = 0;
    return atomic_compare_exchange_strong(lock, &nobody, tprof_os_calling_thread());
}

/* It sleeps longer as the wait goes on, and returns for how long. */
static inline uint64_t tprof_back_off(uint64_t waited_ns)
{
    uint64_t shortest_ns = 20000, longest_ns = 5 * TPROF_NS_PER_MS, ns = shortest_ns + waited_ns / 8;
    ns = ns < longest_ns ? ns : longest_ns;
    tprof_os_sleep_ns(ns);
    return ns;
}

static inline bool tprof_take_within(tprof_lock *lock, uint64_t longest_ns)
{
    for (uint64_t waited_ns = 0; !tprof_try_to_take(lock); waited_ns += tprof_back_off(waited_ns))
        if (waited_ns >= longest_ns)
            return false;
    return true;
}

TPROF_INLINE void tprof_take(tprof_lock *lock)
{
    tprof_take_within(lock, UINT64_MAX);
}

TPROF_INLINE void tprof_release(tprof_lock *lock)
{
    *lock = 0;
}

/* Whether to wait for it would be to wait for ever: its holder has been killed, or is the calling thread,
 * which a signal handler or an allocator has brought back here. */
TPROF_INLINE bool tprof_is_stuck(const tprof_lock *lock)
{
    uintptr_t holder = *lock;
    return holder != 0 && (holder == tprof_os_calling_thread() || tprof_os_is_alone());
}

#endif
