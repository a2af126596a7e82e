/* The session's public functions. They are in one file, so that a program which exports any of them to its
 * plugins exports all. */
#include "process.h"

#include <errno.h>

tprof_recorder *(tprof_thread)(void)
{
    if (TPROF_UNLIKELY(tprof_thread_result == TPROF_RESULT_UNKNOWN))
        tprof_start_if_pending(&tprof_session_handle.recorder);
    return tprof_thread_result > TPROF_RESULT_NONE ? &tprof_session_handle.recorder : NULL;
}

tprof_recorder *tprof_thread_and_place(const uintptr_t **place)
{
    atomic_store_explicit((const uintptr_t *_Atomic *)place, (const uintptr_t *)&tprof_thread_result,
                          memory_order_relaxed);
    return (tprof_thread)();
}

int tprof_session_start_with(const tprof_session_options *options)
{
    return options ? tprof_start_process_session(&tprof_session_handle.recorder, options) : EINVAL;
}

int tprof_session_start(const char *path)
{
    return tprof_start_process_session(&tprof_session_handle.recorder,
                                       &(tprof_session_options){.path = path});
}

int tprof_session_flush(void)
{
    return tprof_flush_process_session();
}

int tprof_session_dump(const char *path)
{
    return tprof_dump_process_session(path);
}

tprof_session_result tprof_session_stop(void)
{
    return tprof_stop_process_session();
}
