/* The background thread that drains. It ends when no thread is left to record, so that it never keeps
 * a process alive. */
#include "../platform/system_clock.h"
#include "session_state.h"

#include <signal.h>

#define FLUSH_PERIOD_NS (TPROF_FLUSH_PERIOD_MS * UINT64_C(1000000))

static bool is_the_writer(const tprof_session_state *session)
{
    return session->has_writer && pthread_equal(session->writer, pthread_self());
}

/* Answers false when the writer should end. */
static bool wait_for_work(tprof_session_state *session, uint64_t deadline_ns)
{
    struct timespec deadline = {(time_t)(deadline_ns / TPROF_NS_PER_SECOND),
                                (long)(deadline_ns % TPROF_NS_PER_SECOND)};
    pthread_mutex_lock(&session->state_lock);
    if (is_the_writer(session) && !session->has_work)
        pthread_cond_timedwait(&session->wake_writer, &session->state_lock, &deadline);
    bool goes_on = is_the_writer(session);
    if (goes_on && !session->tracks) {
        pthread_detach(session->writer);
        goes_on = session->has_writer = false;
    }
    if (goes_on)
        session->has_work = false;
    pthread_mutex_unlock(&session->state_lock);
    return goes_on;
}

static void *run_writer(void *state)
{
    tprof_session_state *session = state;
    tprof_caller_state caller = tprof_internal_enter_session();
    uint64_t deadline_ns = tprof_internal_read_ns(CLOCK_MONOTONIC) + FLUSH_PERIOD_NS;
    while (wait_for_work(session, deadline_ns)) {
        uint64_t now_ns = tprof_internal_read_ns(CLOCK_MONOTONIC);
        bool is_due = now_ns >= deadline_ns;
        if (is_due)
            deadline_ns = now_ns + FLUSH_PERIOD_NS;
        pthread_mutex_lock(&session->output_lock);
        tprof_internal_drain_and_dump_if_slow(is_due ? TPROF_DRAIN_ALL : TPROF_DRAIN_FULL_BLOCKS);
        pthread_mutex_unlock(&session->output_lock);
    }
    tprof_internal_leave_session(caller);
    return NULL;
}

/* Present under ThreadSanitizer, which kills the child of a threaded process if it starts a thread. */
__attribute__((weak)) void __tsan_init(void); /* NOLINT(bugprone-reserved-identifier) */

/* If no thread can be made, the recording threads drain their own blocks, and the next call tries again. */
void tprof_internal_need_writer(bool has_work)
{
    tprof_session_state *session = &tprof_internal_session;
    if (session->is_running && !session->has_writer && !(session->is_forked && __tsan_init)) {
        sigset_t all, old_mask; /* the program's signals are for its own threads */
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &old_mask);
        session->has_writer = pthread_create(&session->writer, NULL, run_writer, session) == 0;
        pthread_sigmask(SIG_SETMASK, &old_mask, NULL);
    }
    if (has_work) {
        session->has_work = true;
        pthread_cond_signal(&session->wake_writer);
    }
}
