/* The one session of this copy of the library: its start and stop, the threads that join it, its background
 * thread, and what fork, exit and death do to it. */
#ifndef TPROF_PROCESS_H
#define TPROF_PROCESS_H

#include "writer.h"

#include <tprof/internal/compiler.h>
#include <tprof/recorder.h>
#include <tprof/session.h>

TPROF_BEGIN_HIDDEN

/* The session's handle. A call through it stores a word in the calling thread's ring. */
typedef union tprof_handle {
    tprof_recorder recorder;
    tprof_ring ring;
} tprof_handle;

extern tprof_handle tprof_session_handle;

/* Neither has room. The second is busy, as the handle is. */
extern tprof_ring tprof_no_ring, tprof_busy_ring;

/* A recording call reads the gate, sets it to the handle, and at its end puts it back. So the one test for
 * room also turns away a thread that has no ring, and a signal handler that interrupts a call. A handler that
 * comes between the first two steps may join a new session, so a thread keeps its former ring too. */
typedef struct tprof_thread_state {
    tprof_ring *gate;
    tprof_member *member; /* perhaps of a session that has stopped */
    bool is_ignored;      /* what it records is only our own use of the program's allocator */
    bool has_left, has_past;
} tprof_thread_state;

extern TPROF_THREAD_LOCAL tprof_thread_state tprof_each_thread;
#define tprof_this_thread TPROF_OF_THREAD(tprof_each_thread)

TPROF_INLINE bool tprof_is_busy(void)
{
    return tprof_this_thread.gate->is_busy;
}

TPROF_INLINE void tprof_set_busy(bool is_busy)
{
    atomic_signal_fence(memory_order_seq_cst);
    tprof_member *member = tprof_this_thread.member;
    tprof_this_thread.gate = is_busy ? &tprof_busy_ring : member ? &member->ring : &tprof_no_ring;
    atomic_signal_fence(memory_order_seq_cst);
}

/* What tprof_thread returns: TPROF_RESULT_UNKNOWN until the environment has been read, and then the handle or
 * TPROF_RESULT_NONE. The child of a fork keeps the handle, and starts a session of its own when it first
 * records. */
extern atomic_uintptr_t tprof_thread_result;

/* None of these changes errno. Those that return an int give 0 or an errno value. Flush, dump and stop give
 * EDEADLK in the exit handlers that a signal handler runs, if the signal came while its thread was in one of
 * these. */

void tprof_start_if_pending(const tprof_recorder *handle);
int tprof_start_process_session(const tprof_recorder *handle, const tprof_session_options *options);
int tprof_flush_process_session(void);
int tprof_dump_process_session(const char *path);
tprof_session_result tprof_stop_process_session(void);

/* Returns the thread's part in the running session, or NULL, having counted any loss. To end something is no
 * reason to start a session. Not in a signal handler, unless the thread has a part already. */
tprof_member *tprof_join_session(const tprof_recorder *handle, bool ends_something);

/* Counts an event that interrupted a recording call on a thread that has no ring. */
void tprof_count_unplaced_event(void);

/* Gives it a number, or 0 if there is no room. Returns false if it cannot tell just now. */
bool tprof_register_literal(const tprof_member *member, tprof2_text name, const tprof_call_site *site,
                            unsigned *number);

void tprof_call_writer(void);

/* Drains on the calling thread, or waits a moment for another that does, and adds the time that it spent off
 * the CPU. Returns false if no room will come. */
bool tprof_drain_for_room(const tprof_member *member, uint64_t *waited_ns);

typedef struct tprof_thread_tally {
    uint64_t level;
    tprof_counts counts;
} tprof_thread_tally;

/* The calling thread's. It drains, and so is slow. */
tprof_thread_tally tprof_tally_of_thread(void);

/* settings.c: a session's options, as the program or its environment gives them. */

/* Options, with room for their texts. */
typedef struct tprof_settings {
    tprof_session_options options;
    char path[TPROF_MAX_PATH + 1], frame_name[TPROF_MAX_NAME + 2];
} tprof_settings;

/* Returns whether the environment asks, validly, for a session. */
bool tprof_read_environment(tprof_settings *settings);

/* Fills in the defaults, but for the clock. Returns false if the options are not valid. */
bool tprof_complete_options(tprof_session_options *options);

TPROF_END_HIDDEN

#endif
