/* A session's life: start, flush, dump and stop, and what exit and fork do to it. */
#include "session_state.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_THREAD_BUFFER_SIZE ((size_t)1 << 20)
#define MIN_THREAD_BUFFER_SIZE ((size_t)16 << 10)
#define MAX_THREAD_BUFFER_SIZE ((size_t)1 << 30)
#define DEFAULT_MAX_DUMPS 10

tprof_session_state tprof_internal_session;

/* What the next call of tprof_thread starts. Atomic, and changed under output_lock. */
static enum { START_FROM_ENVIRONMENT, START_AFTER_FORK, START_NOTHING } pending_start;

static void next_generation(tprof_session_state *session)
{
    __atomic_fetch_add(&session->generation, 1, __ATOMIC_RELAXED);
}

static void init_session_locks(tprof_session_state *session)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&session->wake_writer, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&session->output_lock, NULL);
    pthread_mutex_init(&session->state_lock, NULL);
}

static void lock_before_fork(void)
{
    pthread_mutex_lock(&tprof_internal_session.state_lock);
}

static void unlock_after_fork(void)
{
    pthread_mutex_unlock(&tprof_internal_session.state_lock);
}

/* What was recorded is the parent's to write. Its memory may be in mid-change, and is left alone. */
static void abandon_session_in_child(void)
{
    tprof_session_state *session = &tprof_internal_session;
    if (session->is_running) {
        if (session->options.flight_mib == 0)
            close(session->output.descriptor);
        pending_start = START_AFTER_FORK;
    }
    session->is_running = session->has_writer = false;
    session->is_forked = true;
    session->tracks = NULL;
    session->flight = NULL;
    tprof_internal_orphan_own_track();
    next_generation(session);
    unlock_after_fork();
    init_session_locks(session);
}

static void prepare_process(void)
{
    init_session_locks(&tprof_internal_session);
    pthread_atfork(lock_before_fork, unlock_after_fork, abandon_session_in_child);
}

static void prepare_process_once(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_process);
}

static tprof_caller_state lock_output(void)
{
    tprof_caller_state caller = tprof_internal_enter_session();
    prepare_process_once();
    pthread_mutex_lock(&tprof_internal_session.output_lock);
    return caller;
}

static void unlock_output(tprof_caller_state caller)
{
    pthread_mutex_unlock(&tprof_internal_session.output_lock);
    tprof_internal_leave_session(caller);
}

static bool are_valid_options(const tprof_session_options *options)
{
    size_t buffer_size = options->thread_buffer_size, flight_size = (size_t)options->flight_mib << 20;
    if (!options->path || (buffer_size != 0 && buffer_size < MIN_THREAD_BUFFER_SIZE) ||
        buffer_size > MAX_THREAD_BUFFER_SIZE)
        return false;
    if (options->flight_mib == 0)
        return options->slow_frame_ns == 0;
    return flight_size >> 20 == options->flight_mib && strcmp(options->path, "-") != 0;
}

static tprof_session_options with_defaults(tprof_session_options options)
{
    if (options.thread_buffer_size == 0)
        options.thread_buffer_size = DEFAULT_THREAD_BUFFER_SIZE;
    if (!options.clock.read)
        options.clock = tprof_system_clock();
    if (!options.frame_name)
        options.frame_name = "frame";
    if (options.max_dumps == 0)
        options.max_dumps = DEFAULT_MAX_DUMPS;
    return options;
}

/* Dumps, and the children of a fork, use the path after the program may have changed its directory. */
static int make_absolute(char absolute[TPROF_MAX_PATH], const char *path)
{
    char directory[TPROF_MAX_PATH] = "";
    if (path[0] != '/' && strcmp(path, "-") != 0 && !getcwd(directory, sizeof directory))
        return errno;
    int size = snprintf(absolute, TPROF_MAX_PATH, "%s%s%s", directory, directory[0] ? "/" : "", path);
    return size < TPROF_MAX_PATH ? 0 : ENAMETOOLONG;
}

static int open_destination(tprof_session_state *session, const tprof_session_options *options,
                            const char *path)
{
    if (options->flight_mib == 0)
        return tprof_internal_open_output(&session->output, path);
    session->flight = tprof_internal_new_flight((size_t)options->flight_mib << 20, options->frame_name,
                                                options->slow_frame_ns);
    return session->flight ? 0 : ENOMEM;
}

static void begin_running(tprof_session_state *session, const tprof_session_options *options,
                          const char *path)
{
    pthread_mutex_lock(&session->state_lock);
    session->options = *options;
    snprintf(session->path, sizeof session->path, "%s", path);
    size_t name_size = strnlen(options->frame_name, TPROF_MAX_NAME);
    memmove(session->frame_name, options->frame_name, name_size);
    session->frame_name[name_size] = '\0';
    session->options.path = session->path;
    session->options.frame_name = session->frame_name;
    tprof_internal_init_scale(&session->scale, options->clock.frequency,
                              options->clock.read(options->clock.context));

    for (uint16_t i = 0; i < TPROF_MAX_THREADS; i++) {
        session->free_indices[i] = i;
        session->saved_times[i] = 0;
    }
    session->free_count = TPROF_MAX_THREADS;
    session->claim_count = session->exited_count = 0;
    session->tally = (tprof_session_tally){0};
    tprof_internal_watch_thread_exits();
    session->is_running = true;
    next_generation(session);
    pthread_mutex_unlock(&session->state_lock);
}

/* Under output_lock. */
static int start_session(tprof_session_state *session, const tprof_session_options *asked)
{
    if (session->is_running)
        return EALREADY;
    if (!asked || !are_valid_options(asked))
        return EINVAL;
    char path[TPROF_MAX_PATH];
    tprof_session_options options = with_defaults(*asked);
    int error = make_absolute(path, options.path);
    if (!error)
        error = open_destination(session, &options, path);
    if (!error)
        begin_running(session, &options, path);
    return error;
}

int tprof_session_start_with(const tprof_session_options *options)
{
    tprof_caller_state caller = lock_output();
    int error = start_session(&tprof_internal_session, options);
    if (!error)
        __atomic_store_n(&pending_start, START_NOTHING, __ATOMIC_RELEASE);
    unlock_output(caller);
    return error;
}

int tprof_session_start(const char *path)
{
    return tprof_session_start_with(&(tprof_session_options){.path = path});
}

/* The child of a fork records beside its parent, to PATH.PID. */
static bool inherit_options(const tprof_session_state *session, tprof_session_options *options, char *path)
{
    *options = session->options;
    options->path = path;
    if ((options->flight_mib > 0 || session->output.is_file) &&
        tprof_internal_number_path(path, session->path, getpid()))
        return true;
    tprof_internal_warn("not recording process %ld: it cannot share %s with its parent", (long)getpid(),
                        session->path);
    return false;
}

void tprof_internal_start_if_pending(void)
{
    prepare_process_once();
    if (__atomic_load_n(&pending_start, __ATOMIC_ACQUIRE) == START_NOTHING)
        return;
    tprof_session_state *session = &tprof_internal_session;
    tprof_session_options options;
    char path[TPROF_MAX_PATH];
    tprof_caller_state caller = lock_output();
    if ((pending_start == START_FROM_ENVIRONMENT && tprof_internal_read_environment(&options)) ||
        (pending_start == START_AFTER_FORK && inherit_options(session, &options, path))) {
        int error = start_session(session, &options);
        if (error)
            tprof_internal_warn("cannot record to %s: %s", options.path, strerror(error));
    }
    __atomic_store_n(&pending_start, START_NOTHING, __ATOMIC_RELEASE);
    unlock_output(caller);
}

int tprof_session_flush(void)
{
    tprof_session_state *session = &tprof_internal_session;
    tprof_caller_state caller = lock_output();
    tprof_internal_drain_and_dump_if_slow(TPROF_DRAIN_ALL);
    int error = session->is_running ? session->tally.error : ESRCH;
    unlock_output(caller);
    return error;
}

int tprof_session_dump(const char *path)
{
    tprof_caller_state caller = lock_output();
    int error = tprof_internal_session.flight ? tprof_internal_dump(path) : ESRCH;
    unlock_output(caller);
    return error;
}

tprof_session_result tprof_session_stop(void)
{
    tprof_session_state *session = &tprof_internal_session;
    tprof_caller_state caller = lock_output();
    pthread_mutex_lock(&session->state_lock);
    bool was_running = session->is_running, had_writer = session->has_writer;
    pthread_t writer = session->writer;
    session->is_running = session->has_writer = false;
    __atomic_store_n(&pending_start, START_NOTHING, __ATOMIC_RELEASE);
    next_generation(session);
    pthread_cond_broadcast(&session->wake_writer);
    pthread_mutex_unlock(&session->state_lock);

    tprof_session_result result = {0, 0};
    if (was_running) {
        tprof_internal_drain(TPROF_DRAIN_LAST);
        result = tprof_internal_finish_output();
    }
    pthread_mutex_unlock(&session->output_lock);
    if (had_writer)
        pthread_join(writer, NULL);
    tprof_internal_leave_session(caller);
    return result;
}

/* This runs after the program's exit handlers and static destructors, which may record. */
__attribute__((destructor(101))) static void stop_session_at_exit(void)
{
    if (tprof_internal_is_inside_session())
        return; /* a signal handler has called exit, and this thread may hold a lock */
    tprof_session_stop();
    pthread_mutex_lock(&tprof_internal_session.state_lock);
    tprof_internal_unwatch_thread_exits(); /* the code may be about to be unloaded */
    pthread_mutex_unlock(&tprof_internal_session.state_lock);
}
