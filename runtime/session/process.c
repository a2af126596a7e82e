#include "process.h"

#include <errno.h>
#include <stdio.h>

#define SHORTEST_PERIOD_NS UINT64_C(100000)
#define LONGEST_PERIOD_NS (TPROF_FLUSH_PERIOD_MS * TPROF_NS_PER_MS)

TPROF_THREAD_LOCAL tprof_thread_state tprof_each_thread;
atomic_uintptr_t tprof_thread_result = TPROF_RESULT_UNKNOWN;

/* The locks are taken in this order. Only the first is held across a call to the program's allocator, and the
 * last never across I/O. */
static tprof_os_lock control_lock = TPROF_OS_FREE_LOCK; /* to start or stop the session or its thread */
static tprof_os_lock drain_lock = TPROF_OS_FREE_LOCK;   /* to use the writer */
static tprof_os_lock news_lock = TPROF_OS_FREE_LOCK;    /* to join, or to add a literal */

static struct {
    tprof_writer *writer; /* changed under all three */
    uint64_t key;
    tprof_os_bell bell;
    _Atomic uint64_t dropped_nested, dropped_for_memory;
    atomic_bool is_thread_starting;

    /* Under control_lock. */
    bool is_hooked, has_thread;
    tprof_os_thread thread;
    const tprof_writer *parents_writer; /* whose options a child takes */

    /* Under news_lock. */
    tprof_member *arrivals;
    bool thread_runs, thread_should_end;
} this_copy;

typedef struct session_visit {
    tprof_os_caller caller;
    bool was_busy;
} session_visit;

static void begin_visit(session_visit *visit)
{
    tprof_os_enter(&visit->caller);
    visit->was_busy = tprof_this_thread.is_busy;
    tprof_this_thread.is_busy = tprof_this_thread.is_inside = true;
    atomic_signal_fence(memory_order_seq_cst);
}

static void end_visit(const session_visit *visit)
{
    atomic_signal_fence(memory_order_seq_cst);
    tprof_this_thread.is_inside = false;
    tprof_this_thread.is_busy = visit->was_busy;
    tprof_os_leave(&visit->caller);
}

/* Under drain_lock. Returns the writer, ready to drain, or NULL. */
static tprof_writer *writer_with_news(void)
{
    if (!this_copy.writer)
        return NULL;
    tprof_begin_round(this_copy.writer);
    tprof_os_take(&news_lock);
    tprof_news news = {this_copy.arrivals, atomic_exchange(&this_copy.dropped_nested, 0),
                       atomic_exchange(&this_copy.dropped_for_memory, 0)};
    this_copy.arrivals = NULL;
    tprof_os_release(&news_lock);
    tprof_admit(this_copy.writer, news);
    return this_copy.writer;
}

static tprof_writer *visit_writer(session_visit *visit)
{
    begin_visit(visit);
    tprof_os_take(&drain_lock);
    return writer_with_news();
}

static void leave_writer(const session_visit *visit)
{
    tprof_os_release(&drain_lock);
    end_visit(visit);
}

/* ---- The background thread ---- */

/* It comes back sooner the fuller the rings get, so that a busy thread need not call it, and soon at first,
 * so that a short life is saved. It ends with the last thread that records, and so keeps no process alive. */
static void drain_in_background(void *unused)
{
    (void)unused;
    this_copy.is_thread_starting = false;
    tprof_this_thread.is_busy = tprof_this_thread.is_inside = tprof_this_thread.is_ignored = true;
    uint64_t period_ns = TPROF_NS_PER_MS;
    bool is_told_to_end = false;
    for (bool goes_on = true; goes_on;) {
        tprof_os_await(&this_copy.bell, period_ns);
        tprof_os_take(&drain_lock);
        unsigned percent = tprof_drain(writer_with_news());
        tprof_os_take(&news_lock);
        is_told_to_end = this_copy.thread_should_end;
        goes_on = this_copy.thread_runs =
            !is_told_to_end && (this_copy.writer->members || this_copy.arrivals);
        tprof_os_release(&news_lock);
        tprof_os_release(&drain_lock);
        period_ns = percent < 16 ? 2 * period_ns : period_ns * 33 / percent;
        period_ns = period_ns < SHORTEST_PERIOD_NS  ? SHORTEST_PERIOD_NS
                    : period_ns > LONGEST_PERIOD_NS ? LONGEST_PERIOD_NS
                                                    : period_ns;
    }
    if (!is_told_to_end) /* as the last thread, it may run the exit handlers */
        tprof_this_thread = (tprof_thread_state){.has_left = true};
}

static void set_thread_state(bool runs, bool should_end)
{
    tprof_os_take(&news_lock);
    this_copy.thread_runs = runs;
    this_copy.thread_should_end = should_end;
    tprof_os_release(&news_lock);
}

/* Under control_lock. */
static void join_background_thread(void)
{
    if (this_copy.has_thread)
        tprof_os_join_thread(&this_copy.thread);
    this_copy.has_thread = false;
}

/* If none can be made, threads drain their own rings when those fill. */
static void start_background_thread(void)
{
    tprof_os_take(&control_lock);
    tprof_os_take(&news_lock);
    bool is_needed = this_copy.writer && !this_copy.thread_runs;
    this_copy.thread_runs |= is_needed;
    tprof_os_release(&news_lock);
    if (is_needed) {
        bool was_ignored = tprof_this_thread.is_ignored;
        tprof_this_thread.is_ignored = true;
        join_background_thread();
        this_copy.thread = (tprof_os_thread){.run = drain_in_background};
        this_copy.is_thread_starting = true;
        this_copy.has_thread = tprof_os_start_thread(&this_copy.thread);
        if (!this_copy.has_thread)
            this_copy.is_thread_starting = false;
        tprof_this_thread.is_ignored = was_ignored;
        if (!this_copy.has_thread)
            set_thread_state(false, false);
    }
    tprof_os_release(&control_lock);
}

void tprof_call_writer(void)
{
    session_visit visit;
    begin_visit(&visit);
    tprof_os_ring(&this_copy.bell);
    end_visit(&visit);
}

/* ---- Threads ---- */

static void leave_session(void)
{
    if (tprof_this_thread.member)
        tprof_let_go_of_member(tprof_this_thread.member);
    tprof_this_thread.member = NULL;
}

static void leave_at_thread_exit(void)
{
    tprof_thread_state *self = &tprof_this_thread;
    session_visit visit;
    begin_visit(&visit);
    if (self->member && !self->member->ring.is_closed) {
        tprof_clock clock = self->member->ring.clock;
        self->member->exit_counter = clock.read(clock.context);
        self->member->has_exited = true;
        tprof_os_ring(&this_copy.bell);
    }
    leave_session();
    tprof_os_drop_spare_stack(self->spare_stack);
    self->spare_stack = NULL;
    self->has_left = true;
    end_visit(&visit);
}

tprof_member *tprof_join_session(void)
{
    tprof_thread_state *self = &tprof_this_thread;
    session_visit visit;
    begin_visit(&visit);
    leave_session();
    tprof_os_take(&news_lock);
    tprof_member *member =
        this_copy.writer ? tprof_new_member(&this_copy.writer->options, this_copy.key) : NULL;
    bool is_flight = member && this_copy.writer->options.flight_mib > 0, has_thread = this_copy.thread_runs;
    if (member) {
        member->track.inherited_depth = self->depth_at_fork;
        member->next = this_copy.arrivals;
        this_copy.arrivals = member;
    }
    tprof_os_release(&news_lock);
    self->depth_at_fork = 0;
    self->member = member;
    if (member)
        tprof_os_watch_thread();
    if (is_flight && !self->spare_stack)
        self->spare_stack = tprof_os_use_spare_stack();
    if (member && !has_thread)
        start_background_thread();
    end_visit(&visit);
    return member;
}

void tprof_count_unplaced_event(bool lacks_memory)
{
    if (tprof_is_session_running())
        ++*(lacks_memory ? &this_copy.dropped_for_memory : &this_copy.dropped_nested);
}

unsigned tprof_register_literal(const tprof_member *member, tprof2_text name, const tprof_call_site *site)
{
    session_visit visit;
    begin_visit(&visit);
    tprof_os_take(&news_lock);
    unsigned number = member->ring.is_closed
                          ? 0
                          : tprof_add_literal(&this_copy.writer->literals, name, site->file, site->line);
    tprof_os_release(&news_lock);
    end_visit(&visit);
    return number;
}

uint64_t tprof_drain_for_room(const tprof_member *member)
{
    uint64_t before_ns = tprof_os_monotonic_ns() - tprof_os_thread_cpu_ns();
    session_visit visit;
    tprof_writer *writer = visit_writer(&visit);
    if (!member->ring.is_closed)
        tprof_drain(writer);
    leave_writer(&visit);
    uint64_t waited_ns = tprof_os_monotonic_ns() - tprof_os_thread_cpu_ns() - before_ns;
    return waited_ns > INT64_MAX ? 0 : waited_ns;
}

tprof_thread_tally tprof_tally_of_thread(void)
{
    const tprof_member *member = tprof_this_thread.member;
    tprof_thread_tally tally = {0};
    if (!member || tprof_this_thread.is_inside)
        return tally;
    session_visit visit;
    tprof_writer *writer = visit_writer(&visit);
    if (!member->ring.is_closed) {
        tprof_drain(writer);
        tally.level = tprof_track_depth(&member->track) + member->ring.dropped_depth;
        tally.counts = tprof_track_counts(&member->track);
        tally.counts.repaired_names = member->ring.repaired_names;
    }
    leave_writer(&visit);
    return tally;
}

/* ---- Fork and death ---- */

/* A thread that is starting may hold the lock of an allocator that does not prepare for a fork, as some
 * sanitizers' do not. The child would then wait for ever. */
static void let_background_thread_start(void)
{
    for (int waited_ms = 0; this_copy.is_thread_starting && waited_ms < 1000; waited_ms++)
        tprof_os_sleep_ms(1);
}

/* The parent may be about to leave by _exit, as in daemon(). A program that would rather drop events than
 * wait for a pipe does not wait here either. */
static void save_before_fork(void)
{
    if (tprof_this_thread.is_inside)
        return;
    session_visit visit;
    begin_visit(&visit);
    let_background_thread_start();
    tprof_os_take(&news_lock);
    const tprof_writer *writer = this_copy.writer;
    bool may_wait = writer && (!writer->options.drops_when_behind ||
                               tprof_is_file_destination(&writer->store.destination));
    tprof_os_release(&news_lock);
    end_visit(&visit);
    if (may_wait && tprof_this_thread.member)
        tprof_this_thread.depth_at_fork = (uint32_t)tprof_tally_of_thread().level;
    if (may_wait)
        tprof_flush_process_session();
}

static void carry_on_after_fork(void)
{
    tprof_this_thread.depth_at_fork = 0;
}

/* What was recorded is the parent's to write. Its memory may be in mid-change, and is left alone. */
static void abandon_session_in_child(void)
{
    control_lock = drain_lock = news_lock = (tprof_os_lock)TPROF_OS_FREE_LOCK;
    tprof_os_init_bell(&this_copy.bell);
    if (this_copy.writer) {
        if (this_copy.writer->store.has_output)
            tprof_abandon_output(&this_copy.writer->store.output);
        this_copy.parents_writer = this_copy.writer;
        tprof_thread_result = TPROF_RESULT_UNKNOWN;
    }
    if (tprof_this_thread.member)
        tprof_ring_close(&tprof_this_thread.member->ring);
    this_copy.writer = NULL;
    this_copy.arrivals = NULL;
    this_copy.has_thread = this_copy.thread_runs = this_copy.thread_should_end = false;
    this_copy.is_thread_starting = false;
}

static void dump_at_death(bool is_certain)
{
    if (tprof_this_thread.is_inside)
        return;
    session_visit visit;
    tprof_writer *writer = visit_writer(&visit);
    if (writer)
        tprof_drain_at_death(writer, is_certain);
    leave_writer(&visit);
}

/* ---- Starting and stopping, under control_lock ---- */

static void hook_process(void)
{
    static const tprof_os_hooks hooks = {leave_at_thread_exit, save_before_fork, carry_on_after_fork,
                                         abandon_session_in_child};
    if (this_copy.is_hooked)
        return;
    tprof_os_init_bell(&this_copy.bell);
    tprof_os_hook(&hooks);
    this_copy.is_hooked = true;
}

static void publish_writer(tprof_writer *writer, const tprof_recorder *handle)
{
    tprof_os_take(&drain_lock);
    tprof_os_take(&news_lock);
    this_copy.writer = writer;
    /* Call sites are shared with earlier sessions and other copies of the library, whose keys must differ. */
    this_copy.key = (tprof_os_monotonic_ns() ^ (uint64_t)(uintptr_t)&this_copy << 16) << TPROF_TAG_BITS |
                    UINT64_C(1) << 63;
    this_copy.dropped_nested = this_copy.dropped_for_memory = 0;
    tprof_thread_result = (uintptr_t)handle;
    tprof_os_release(&news_lock);
    tprof_os_release(&drain_lock);
}

static int start_session(const tprof_recorder *handle, tprof_session_options options, tprof_named_by named_by)
{
    if (this_copy.writer)
        return EALREADY;
    if (!tprof_complete_options(&options))
        return EINVAL;
    hook_process();
    tprof_writer *writer = NULL;
    int error = tprof_open_writer(&writer, &options, named_by);
    if (error)
        return error;
    if (options.flight_mib > 0 && tprof_is_file_destination(&writer->store.destination))
        tprof_os_catch_death(dump_at_death);
    publish_writer(writer, handle);
    return 0;
}

int tprof_start_process_session(const tprof_recorder *handle, const tprof_session_options *options)
{
    session_visit visit;
    begin_visit(&visit);
    tprof_os_take(&control_lock);
    int error = start_session(handle, *options, TPROF_BY_PROGRAM);
    tprof_os_release(&control_lock);
    end_visit(&visit);
    return error;
}

static void start_pending_session(const tprof_recorder *handle)
{
    tprof_settings settings;
    if (this_copy.parents_writer)
        settings.options = this_copy.parents_writer->options;
    else if (!tprof_read_environment(&settings))
        return;
    int error = start_session(handle, settings.options,
                              this_copy.parents_writer ? TPROF_BY_PARENT : TPROF_BY_ENVIRONMENT);
    if (error)
        tprof_warn("process %llu cannot record to %s: %s", (unsigned long long)tprof_os_process_id(),
                   settings.options.path,
                   error == EBUSY   ? "it holds one capture, and another recorder has it"
                   : error == EBADF ? "it is closed, or is not what it was when the run began"
                                    : strerror(error));
}

void tprof_start_if_pending(const tprof_recorder *handle)
{
    if (tprof_thread_result != TPROF_RESULT_UNKNOWN || tprof_this_thread.is_inside)
        return; /* the second means that the program has zones in its malloc, and we are the caller */
    session_visit visit;
    begin_visit(&visit);
    tprof_os_take(&control_lock);
    if (tprof_thread_result == TPROF_RESULT_UNKNOWN)
        start_pending_session(handle);
    if (!this_copy.writer)
        tprof_thread_result = 0;
    tprof_os_release(&control_lock);
    end_visit(&visit);
}

int tprof_flush_process_session(void)
{
    if (tprof_this_thread.is_inside)
        return EDEADLK;
    session_visit visit;
    tprof_writer *writer = visit_writer(&visit);
    if (writer)
        tprof_drain_and_save(writer);
    int error = writer ? writer->store.error : ESRCH;
    leave_writer(&visit);
    return error;
}

int tprof_dump_process_session(const char *path)
{
    if (tprof_this_thread.is_inside)
        return EDEADLK;
    session_visit visit;
    tprof_writer *writer = visit_writer(&visit);
    int error = writer && tprof_is_flight_store(&writer->store) ? tprof_drain_and_dump(writer, path) : ESRCH;
    leave_writer(&visit);
    return error;
}

static void close_rings(tprof_member *first)
{
    for (tprof_member *member = first; member; member = member->next)
        tprof_ring_close(&member->ring);
}

static tprof_session_result stop_session(void)
{
    set_thread_state(true, true);
    tprof_os_ring(&this_copy.bell);
    join_background_thread();
    tprof_os_take(&drain_lock);
    tprof_writer *writer = writer_with_news();
    tprof_os_take(&news_lock);
    tprof_news latecomers = {this_copy.arrivals, 0, 0};
    close_rings(writer->members);
    close_rings(this_copy.arrivals);
    this_copy.writer = NULL;
    this_copy.arrivals = NULL;
    this_copy.thread_runs = this_copy.thread_should_end = false;
    tprof_thread_result = 0;
    tprof_os_release(&news_lock);
    tprof_admit(writer, latecomers);
    tprof_session_result result = tprof_finish_writer(writer, tprof_this_thread.member);
    tprof_os_release(&drain_lock);
    return result;
}

tprof_session_result tprof_stop_process_session(void)
{
    if (tprof_this_thread.is_inside)
        return (tprof_session_result){EDEADLK, 0};
    session_visit visit;
    begin_visit(&visit);
    tprof_os_take(&control_lock);
    tprof_session_result result = this_copy.writer ? stop_session() : (tprof_session_result){0, 0};
    tprof_thread_result = 0;
    tprof_os_ignore_death();
    if (!visit.was_busy) /* or a signal handler has called exit, and the call that it interrupted has the ring
                          */
        leave_session();
    tprof_os_release(&control_lock);
    end_visit(&visit);
    return result;
}

/* The run begins before main, so that a helper which records before the program does is part of it. */
static void join_run_at_load(void)
{
    session_visit visit;
    begin_visit(&visit);
    tprof_os_take(&control_lock);
    hook_process();
    tprof_load_run();
    tprof_os_release(&control_lock);
    end_visit(&visit);
}

static void stop_at_unload(void)
{
    if (tprof_this_thread.is_inside || tprof_os_is_orphaned(&control_lock) ||
        tprof_os_is_orphaned(&drain_lock) || tprof_os_is_orphaned(&news_lock)) {
        tprof_warn("the program ended while its capture was being written, so the last moments are missing");
        return;
    }
    tprof_stop_process_session();
    tprof_os_unhook();
}

TPROF_AT_LOAD_AND_UNLOAD(join_run_at_load, stop_at_unload)
