/* The session's public functions. They are in one file, so that a program which exports any of them to its
 * plugins exports all. */
#include "calls.h"
#include "process.h"

#include <errno.h>

TPROF_NO_INLINE static tprof_recorder *handle_after_start(void)
{
    tprof_start_if_pending();
    return tprof_process_state == TPROF_RUNNING ? &tprof_session_handle : NULL;
}

tprof_recorder *tprof_thread(void)
{
    int state = atomic_load_explicit(&tprof_process_state, memory_order_relaxed);
    if (TPROF_UNLIKELY(state == TPROF_START_PENDING))
        return handle_after_start();
    return state == TPROF_RUNNING ? &tprof_session_handle : NULL;
}

int tprof_session_start_with(const tprof_session_options *options)
{
    return options ? tprof_start_process_session(options) : EINVAL;
}

int tprof_session_start(const char *path)
{
    return tprof_start_process_session(&(tprof_session_options){.path = path});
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
