/* The one session of this copy of the library: its start and stop, the threads that join it, its background
 * thread, and what fork, exit and death do to it. */
#ifndef TPROF_PROCESS_H
#define TPROF_PROCESS_H

#include "writer.h"

#include <tprof/internal/compiler.h>
#include <tprof/recorder.h>
#include <tprof/session.h>

TPROF_BEGIN_HIDDEN

typedef struct tprof_thread_state {
    tprof_member *member; /* perhaps of a session that has stopped */
    void *spare_stack;
    uint32_t depth_at_fork; /* in the child, it may end the zones that it began in the parent */
    bool is_busy;           /* in a recording call: one that interrupts it must keep out */
    bool is_inside;         /* in one of the functions below, and so may hold a lock */
    bool is_ignored;        /* what it records is only our own use of the program's allocator */
    bool has_left;
} tprof_thread_state;

extern TPROF_THREAD_LOCAL tprof_thread_state tprof_each_thread;
#define tprof_this_thread TPROF_OF_THREAD(tprof_each_thread)

/* What tprof_thread returns: the handle while a session runs, or 0. It is TPROF_RESULT_UNKNOWN while a start
 * is pending: until the environment has been read, and in the child of a fork. */
extern atomic_uintptr_t tprof_thread_result;

TPROF_INLINE bool tprof_is_session_running(void)
{
    return tprof_thread_result > TPROF_RESULT_UNKNOWN;
}

/* None of these changes errno. Those that return an int give 0 or an errno value. Flush, dump and stop give
 * EDEADLK in the exit handlers that a signal handler runs, if the signal came while its thread was in one of
 * these. */

void tprof_start_if_pending(const tprof_recorder *handle);
int tprof_start_process_session(const tprof_recorder *handle, const tprof_session_options *options);
int tprof_flush_process_session(void);
int tprof_dump_process_session(const char *path);
tprof_session_result tprof_stop_process_session(void);

/* Returns the thread's part in the running session, or NULL. */
tprof_member *tprof_join_session(void);

/* Counts an event of a thread that has no ring. */
void tprof_count_unplaced_event(bool lacks_memory);

/* Returns its number, or 0. */
unsigned tprof_register_literal(const tprof_member *member, tprof2_text name, const tprof_call_site *site);

void tprof_call_writer(void);

/* Drains on the calling thread, and returns the nanoseconds that it spent off the CPU. */
uint64_t tprof_drain_for_room(const tprof_member *member);

typedef struct tprof_thread_tally {
    uint64_t level;
    tprof_counts counts;
} tprof_thread_tally;

/* The calling thread's. It drains, and so is slow. */
tprof_thread_tally tprof_tally_of_thread(void);

/* The session's handle. A call through it stores a word in the calling thread's ring. */
extern tprof_recorder tprof_session_handle;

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
