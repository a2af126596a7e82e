/* How a thread joins the session, and leaves it when it exits. */
#include "session_state.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#define NO_GENERATION UINT_MAX

static _Thread_local struct {
    unsigned generation; /* for which `recorder` is the answer */
    tprof_recorder *recorder;
    tprof_track *track;
    unsigned entries; /* into the session's code */
} this_thread = {.generation = NO_GENERATION};

static pthread_key_t thread_exit_key;
static bool has_thread_exit_key; /* under state_lock */

tprof_caller_state tprof_internal_enter_session(void)
{
    tprof_caller_state caller = {errno, 0};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &caller.cancel_state);
    this_thread.entries++;
    return caller;
}

void tprof_internal_leave_session(tprof_caller_state caller)
{
    this_thread.entries--;
    pthread_setcancelstate(caller.cancel_state, &caller.cancel_state);
    errno = caller.saved_errno;
}

bool tprof_internal_is_inside_session(void)
{
    return this_thread.entries > 0;
}

void tprof_internal_free_track(tprof_track *track)
{
    free(track->blocks);
    free(track);
}

static void leave_at_thread_exit(void *own_track)
{
    tprof_session_state *session = &tprof_internal_session;
    tprof_track *track = own_track;
    while (tprof_recorder_level(&track->recorder) > 0)
        tprof_record_end(&track->recorder);

    tprof_caller_state caller = tprof_internal_enter_session();
    this_thread.generation = NO_GENERATION; /* a later destructor that records joins afresh */
    this_thread.recorder = NULL;
    this_thread.track = NULL;
    pthread_mutex_lock(&session->state_lock);
    bool is_in_session = track->is_in_session;
    track->has_exited = true;
    if (is_in_session) {
        session->exited_count += track->index != TPROF_NO_INDEX;
        tprof_internal_need_writer(true);
    }
    pthread_mutex_unlock(&session->state_lock);
    if (!is_in_session)
        tprof_internal_free_track(track);
    tprof_internal_leave_session(caller);
}

void tprof_internal_watch_thread_exits(void)
{
    if (!has_thread_exit_key)
        has_thread_exit_key = pthread_key_create(&thread_exit_key, leave_at_thread_exit) == 0;
}

void tprof_internal_unwatch_thread_exits(void)
{
    if (has_thread_exit_key)
        pthread_key_delete(thread_exit_key);
    has_thread_exit_key = false;
}

void tprof_internal_orphan_own_track(void)
{
    if (this_thread.track)
        this_thread.track->is_in_session = false;
}

/* The track gets its index and its blocks with its first event. */
static void list_track(tprof_session_state *session, tprof_track *track)
{
    uint8_t *old_blocks = track->blocks;
    *track = (tprof_track){.is_in_session = true, .index = TPROF_NO_INDEX, .next = session->tracks};
    track->block_size = session->options.thread_buffer_size / TPROF_BLOCKS;
    tprof_recorder_init(&track->recorder, NULL, 0, session->options.clock);
    track->recorder.scale = session->scale;
    track->recorder.make_room = tprof_internal_give_block;
    if (!session->options.drops_when_behind)
        track->recorder.end_reserve = 0; /* there is always another block */
    session->tracks = track;
    free(old_blocks);
    if (has_thread_exit_key)
        pthread_setspecific(thread_exit_key, track);
}

__attribute__((noinline)) static tprof_recorder *join_session(void)
{
    if (tprof_internal_is_inside_session())
        return NULL; /* the program has zones in its malloc or its write, and we are the caller */
    tprof_session_state *session = &tprof_internal_session;
    tprof_caller_state caller = tprof_internal_enter_session();
    tprof_internal_start_if_pending();
    pthread_mutex_lock(&session->state_lock);
    if (session->is_running && !this_thread.track)
        this_thread.track = calloc(1, sizeof(tprof_track));
    bool lacks_memory = session->is_running && !this_thread.track;
    this_thread.recorder = session->is_running && this_thread.track ? &this_thread.track->recorder : NULL;
    this_thread.generation = __atomic_load_n(&session->generation, __ATOMIC_RELAXED);
    if (this_thread.recorder && !this_thread.track->is_in_session)
        list_track(session, this_thread.track);
    pthread_mutex_unlock(&session->state_lock);
    if (lacks_memory)
        tprof_internal_warn("out of memory, so a thread is not recorded");
    tprof_internal_leave_session(caller);
    return this_thread.recorder;
}

tprof_recorder *tprof_thread(void)
{
    if (TPROF_LIKELY(this_thread.generation ==
                     __atomic_load_n(&tprof_internal_session.generation, __ATOMIC_RELAXED)))
        return this_thread.recorder;
    return join_session();
}
