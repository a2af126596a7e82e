/* The session's handle. A call through it stores a word in the calling thread's ring. */
#ifndef TPROF_CALLS_H
#define TPROF_CALLS_H

#include <tprof/internal/compiler.h>
#include <tprof/recorder.h>

TPROF_BEGIN_HIDDEN

extern tprof_recorder tprof_session_handle;

TPROF_END_HIDDEN

#endif
