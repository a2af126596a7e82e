#include "process.h"

#include "../platform/lock.h"

#include <errno.h>

#define SHORTEST_PERIOD_NS UINT64_C(100000)
#define LONGEST_PERIOD_NS (TPROF_FLUSH_PERIOD_MS * TPROF_NS_PER_MS)
#define LONGEST_WAIT_AT_DEATH_NS (UINT64_C(10) * TPROF_NS_PER_SECOND)

/* With this many threads not yet admitted, a newcomer calls the writer; and with this many it drains, so that
 * the rings of those that have ended cannot pile up. */
enum { ARRIVALS_TO_CALL = 16, ARRIVALS_TO_DRAIN = 128 };

tprof_ring tprof_no_ring, tprof_busy_ring = {.is_busy = true};
TPROF_THREAD_LOCAL tprof_thread_state tprof_each_thread = {.gate = &tprof_no_ring};
atomic_uintptr_t tprof_thread_result = TPROF_RESULT_UNKNOWN;

/* The locks are taken in this order. Only the first is held across a call to the program's allocator, and the
 * last never across I/O. */
static tprof_lock control_lock; /* to start or stop the session or its thread */
static tprof_lock drain_lock;   /* to use the writer */
static tprof_lock news_lock;    /* to join, or to add a literal */

static struct {
    tprof_writer *writer; /* changed under all three */
    uint64_t key;
    _Atomic uint64_t dropped_nested, dropped_for_memory;
    atomic_bool writes_to_file, is_thread_starting;
    atomic_bool may_wait;                       /* not for a pipe, if the program would rather drop events */
    const tprof_writer *_Atomic parents_writer; /* in a child, until it has a session or stops */

    /* Under control_lock. */
    bool has_thread, has_lacked_thread;
    tprof_os_thread thread;

    /* Under news_lock. */
    tprof_member *arrivals;
    unsigned arrival_count;
    bool thread_runs, thread_should_end;
} this_copy;

static bool is_stuck(void)
{
    return tprof_is_stuck(&control_lock) || tprof_is_stuck(&drain_lock) || tprof_is_stuck(&news_lock);
}

/* Signals wait, so that none ends the program, or jumps away, while a lock is held. But a pipe may stall for
 * any time, and Ctrl-C must work then. */
static void enter(tprof_lock *lock, tprof_os_caller *caller)
{
    tprof_os_enter(caller, this_copy.writes_to_file);
    if (lock)
        tprof_take(lock);
}

static void leave(tprof_lock *lock, const tprof_os_caller *caller)
{
    tprof_release(lock);
    tprof_os_leave(caller);
}

/* Under news_lock. */
static tprof_news take_news(void)
{
    tprof_news news = {this_copy.arrivals, atomic_exchange(&this_copy.dropped_nested, 0),
                       atomic_exchange(&this_copy.dropped_for_memory, 0)};
    this_copy.arrivals = NULL;
    this_copy.arrival_count = 0;
    return news;
}

/* Under drain_lock. Returns the writer, ready to drain, or NULL. */
static tprof_writer *writer_with_news(void)
{
    if (!this_copy.writer)
        return NULL;
    tprof_refresh_timeline(&this_copy.writer->encoding.timeline);
    tprof_take(&news_lock);
    tprof_news news = take_news();
    tprof_release(&news_lock);
    tprof_admit(this_copy.writer, news);
    return this_copy.writer;
}

/* ---- The background thread ---- */

/* It comes back sooner the fuller the rings get, so that a busy thread need not call it, and soon at first,
 * so that a short life is saved. It ends soon after the last thread that records, and so keeps no process
 * alive. */
static void drain_in_background(void *unused)
{
    (void)unused;
    tprof_set_busy(true);
    tprof_this_thread.is_ignored = true;
    this_copy.is_thread_starting = false;
    uint64_t period_ns = TPROF_NS_PER_MS, needed_ns = tprof_os_monotonic_ns();
    bool is_told_to_end = false;
    for (bool goes_on = true; goes_on;) {
        tprof_os_sleep_until_woken(period_ns);
        tprof_take(&drain_lock);
        tprof_writer *writer = writer_with_news();
        needed_ns = writer->members ? tprof_os_monotonic_ns() : needed_ns;
        tprof_tend_memory(writer);
        unsigned percent = tprof_drain(writer);
        tprof_take(&news_lock);
        is_told_to_end = this_copy.thread_should_end;
        goes_on = this_copy.thread_runs =
            !is_told_to_end && (writer->members || writer->retired || this_copy.arrivals ||
                                tprof_os_monotonic_ns() - needed_ns < LONGEST_PERIOD_NS);
        tprof_release(&news_lock);
        tprof_release(&drain_lock);
        period_ns = percent < 16 ? 2 * period_ns : period_ns * 33 / percent;
        period_ns = period_ns < SHORTEST_PERIOD_NS  ? SHORTEST_PERIOD_NS
                    : period_ns > LONGEST_PERIOD_NS ? LONGEST_PERIOD_NS
                                                    : period_ns;
    }
    if (!is_told_to_end) /* as the last thread, it may run the exit handlers */
        tprof_this_thread = (tprof_thread_state){.gate = &tprof_no_ring, .has_left = true};
}

/* Returns whether it ran. */
static bool set_thread_state(bool runs, bool should_end)
{
    tprof_take(&news_lock);
    bool ran = this_copy.thread_runs;
    this_copy.thread_runs = runs;
    this_copy.thread_should_end = should_end;
    tprof_release(&news_lock);
    return ran;
}

/* Under control_lock. */
static void replace_background_thread(bool wants_another)
{
    tprof_thread_state before = tprof_this_thread;
    tprof_set_busy(true);
    tprof_this_thread.is_ignored = true;
    if (this_copy.has_thread)
        tprof_os_join_thread(&this_copy.thread);
    this_copy.thread = (tprof_os_thread){.run = drain_in_background};
    this_copy.is_thread_starting = wants_another;
    this_copy.has_thread = wants_another && tprof_os_start_thread(&this_copy.thread);
    if (this_copy.has_thread)
        tprof_os_unpin_thread(&this_copy.thread);
    else
        this_copy.is_thread_starting = false;
    tprof_this_thread = before;
}

static void start_background_thread(void)
{
    tprof_take(&control_lock);
    if (this_copy.writer && !set_thread_state(true, false)) {
        replace_background_thread(true);
        if (!this_copy.has_thread)
            set_thread_state(false, false);
        if (!this_copy.has_thread && !this_copy.has_lacked_thread)
            TPROF_WARN(
                "no background thread can start, so events are saved only when a thread's buffer fills, "
                "at a flush or dump, and at the end");
        this_copy.has_lacked_thread |= !this_copy.has_thread;
    }
    tprof_release(&control_lock);
}

void tprof_call_writer(void)
{
    tprof_os_caller caller;
    tprof_os_enter(&caller, false);
    tprof_os_wake_sleeper();
    tprof_os_leave(&caller);
}

/* ---- Threads ---- */

static void keep_only_ring(tprof_member *member)
{
    tprof_this_thread.has_past = true;
    tprof_os_drop_spare_stack(member->spare_stack);
    if (member->former)
        tprof_let_go_of_member(member->former);
    member->spare_stack = NULL;
    member->former = NULL;
}

/* Not inside a recording call. */
static void leave_session(tprof_member *member)
{
    tprof_this_thread.member = NULL;
    tprof_set_busy(false);
    if (!member)
        return;
    tprof_os_watch_thread(NULL);
    keep_only_ring(member);
    tprof_let_go_of_member(member);
}

static void leave_at_thread_exit(void *watched)
{
    tprof_member *member = watched;
    tprof_os_caller caller;
    tprof_os_enter(&caller, false);
    tprof_this_thread = (tprof_thread_state){.gate = &tprof_no_ring, .has_left = true};
    atomic_signal_fence(memory_order_seq_cst);
    if (!member->ring.is_closed) {
        member->exit_counter = member->ring.clock.read(member->ring.clock.context);
        member->has_exited = true;
    }
    leave_session(member);
    tprof_os_leave(&caller);
}

/* Under news_lock. */
static tprof_member *add_arrival(tprof_member *former)
{
    tprof_member *member = tprof_new_member(&this_copy.writer->options, this_copy.key);
    if (member && !tprof_os_watch_thread(member)) {
        member->holders = 1;
        tprof_let_go_of_member(member);
        member = NULL;
    }
    if (!member) {
        this_copy.dropped_for_memory++;
        return NULL;
    }
    member->former = former;
    member->track.has_past = tprof_this_thread.has_past;
    member->next = this_copy.arrivals;
    this_copy.arrival_count++;
    return this_copy.arrivals = member;
}

static tprof_member *join_as_newcomer(tprof_member *former)
{
    if (former)
        keep_only_ring(former);
    tprof_take(&news_lock);
    tprof_member *member = this_copy.writer ? add_arrival(former) : NULL;
    bool is_flight = member && this_copy.writer->options.flight_mib > 0, has_thread = this_copy.thread_runs;
    unsigned count = member ? this_copy.arrival_count : 0;
    tprof_release(&news_lock);
    if (is_flight)
        member->spare_stack = tprof_os_use_spare_stack();
    if (member && !has_thread)
        start_background_thread();
    if (count == ARRIVALS_TO_CALL)
        tprof_os_wake_sleeper();
    if (count >= ARRIVALS_TO_DRAIN && this_copy.may_wait) {
        tprof_take(&drain_lock);
        if (!member->ring.is_closed) {
            tprof_drain(writer_with_news());
            tprof_tend_memory(this_copy.writer);
        }
        tprof_release(&drain_lock);
    }
    return member;
}

tprof_member *tprof_join_session(const tprof_recorder *handle, bool ends_something)
{
    if (!ends_something)
        tprof_start_if_pending(handle);
    if (tprof_thread_result <= TPROF_RESULT_NONE || this_copy.parents_writer)
        return NULL;
    if (tprof_this_thread.has_left || is_stuck()) {
        this_copy.dropped_nested++;
        return NULL;
    }
    tprof_os_caller caller;
    enter(NULL, &caller);
    tprof_member *member = tprof_os_watched();
    if (!member || member->ring.is_closed)
        member = join_as_newcomer(member);
    tprof_os_leave(&caller);
    return tprof_this_thread.member = member;
}

void tprof_count_unplaced_event(void)
{
    this_copy.dropped_nested++;
}

bool tprof_register_literal(const tprof_member *member, tprof2_text name, const tprof_call_site *site,
                            unsigned *number)
{
    if (tprof_is_stuck(&news_lock))
        return false;
    tprof_os_caller caller;
    enter(&news_lock, &caller);
    bool is_open = !member->ring.is_closed;
    if (is_open)
        *number = tprof_add_literal(&this_copy.writer->literals, name, site);
    leave(&news_lock, &caller);
    return is_open;
}

bool tprof_drain_for_room(const tprof_member *member, uint64_t *waited_ns)
{
    if (member->ring.is_closed || is_stuck())
        return false;
    tprof_os_caller caller;
    enter(NULL, &caller);
    uint64_t before_ns = tprof_os_monotonic_ns() - tprof_os_thread_cpu_ns();
    if (tprof_try_to_take(&drain_lock)) {
        if (!member->ring.is_closed)
            tprof_drain(writer_with_news());
        tprof_release(&drain_lock);
    } else {
        tprof_back_off(*waited_ns);
    }
    uint64_t off_cpu_ns = tprof_os_monotonic_ns() - tprof_os_thread_cpu_ns() - before_ns;
    *waited_ns += off_cpu_ns > INT64_MAX ? 0 : off_cpu_ns;
    tprof_os_leave(&caller);
    return true;
}

tprof_thread_tally tprof_tally_of_thread(void)
{
    const tprof_member *member = tprof_this_thread.member;
    tprof_thread_tally tally = {0};
    if (!member || is_stuck())
        return tally;
    tprof_os_caller caller;
    enter(&drain_lock, &caller);
    if (!member->ring.is_closed) {
        tprof_drain(writer_with_news());
        tally.level = tprof_track_depth(&member->track) + member->ring.dropped_depth;
        tally.counts = tprof_track_counts(&member->track);
        tally.counts.repaired_names = member->ring.repaired_names;
    }
    leave(&drain_lock, &caller);
    return tally;
}

/* ---- Fork and death ---- */

/* The parent may be about to leave by _exit, as in daemon().
 *
 * A thread that is starting may hold the lock of an allocator that does not prepare for a fork, as some
 * sanitizers' do not. The child would then wait for ever. */
static void save_before_fork(void)
{
    if (tprof_thread_result <= TPROF_RESULT_NONE || is_stuck())
        return;
    tprof_os_caller caller;
    enter(NULL, &caller);
    for (uint64_t waited_ns = 0; this_copy.is_thread_starting && waited_ns < TPROF_NS_PER_SECOND;)
        waited_ns += tprof_back_off(waited_ns);
    if (this_copy.may_wait)
        tprof_flush_process_session();
    tprof_os_leave(&caller);
}

/* What was recorded is the parent's to write. Its memory may be in mid-change, and is left alone. */
static void abandon_session_in_child(void)
{
    control_lock = drain_lock = news_lock = 0;
    if (this_copy.writer) {
        tprof_close_output(&this_copy.writer->encoding.store.output);
        tprof_close_output(&this_copy.writer->encoding.store.later_dump);
        this_copy.parents_writer = this_copy.writer;
    }
    tprof_member *member = tprof_os_watched();
    if (member)
        tprof_ring_close(&member->ring);
    this_copy.writer = NULL;
    this_copy.has_thread = this_copy.thread_runs = this_copy.thread_should_end = false;
    this_copy.is_thread_starting = false;
}

/* It uses no thread-local, which a plugin's thread may have yet to allocate. The child of a vfork shares the
 * writer, and must leave it alone. */
static bool dump_at_death(tprof_death death)
{
    tprof_os_caller caller;
    enter(NULL, &caller);
    bool has_dumped = false;
    if (!is_stuck() && tprof_take_within(&drain_lock, LONGEST_WAIT_AT_DEATH_NS)) {
        has_dumped = this_copy.writer &&
                     this_copy.writer->encoding.store.sink.header.process_id == tprof_os_process_id() &&
                     tprof_drain_at_death(writer_with_news(), death);
        tprof_release(&drain_lock);
    } else {
        TPROF_WARN(death.name, " made no dump, since the recorder itself was held up");
    }
    tprof_os_leave(&caller);
    return has_dumped;
}

/* ---- Starting and stopping, under control_lock ---- */

static int hook_process(void)
{
    static const tprof_os_hooks hooks = {leave_at_thread_exit, save_before_fork, abandon_session_in_child};
    return tprof_os_hook(&hooks);
}

static void publish_writer(tprof_writer *writer, const tprof_recorder *handle)
{
    tprof_take(&drain_lock);
    tprof_take(&news_lock);
    this_copy.writer = writer;
    /* Call sites are shared with earlier sessions and other copies of the library, whose keys must differ. */
    this_copy.key = (tprof_os_monotonic_ns() ^ (uint64_t)(uintptr_t)&this_copy << 16) << TPROF_TAG_BITS |
                    UINT64_C(1) << 63;
    take_news(); /* which is of no session, or of a parent's */
    this_copy.parents_writer = NULL;
    this_copy.has_lacked_thread = false;
    tprof_thread_result = (uintptr_t)handle;
    tprof_release(&news_lock);
    tprof_release(&drain_lock);
}

static int start_session(const tprof_recorder *handle, tprof_session_options options, bool is_parents)
{
    if (this_copy.writer)
        return EALREADY;
    tprof_learn_error_texts();
    if (!tprof_complete_options(&options))
        return EINVAL;
    tprof_destination destination;
    tprof_writer *writer = NULL;
    int error = hook_process();
    error = error ? error : tprof_find_destination(&destination, options.path);
    destination.is_parents = is_parents;
    error = error ? error : tprof_open_writer(&writer, &options, &destination);
    if (error)
        return error;
    this_copy.writes_to_file = tprof_is_file_destination(&destination);
    this_copy.may_wait = this_copy.writes_to_file || !options.drops_when_behind;
    if (options.flight_mib > 0 && this_copy.writes_to_file && !tprof_os_catch_death(dump_at_death))
        TPROF_WARN("a crash may make no dump, since some signals cannot be caught");
    publish_writer(writer, handle);
    return 0;
}

int tprof_start_process_session(const tprof_recorder *handle, const tprof_session_options *options)
{
    if (is_stuck())
        return EDEADLK;
    tprof_os_caller caller;
    tprof_os_enter(&caller, false);
    tprof_take(&control_lock);
    int error = start_session(handle, *options, false);
    leave(&control_lock, &caller);
    return error;
}

/* A helper inherits the setting, but its descriptor of that number may be for its own results. */
static void start_pending_session(const tprof_recorder *handle)
{
    tprof_settings settings;
    const tprof_writer *parents = this_copy.parents_writer;
    if (parents)
        settings.options = parents->options;
    else if (!tprof_read_environment(&settings))
        return;
    int descriptor = tprof_os_descriptor_named(settings.options.path);
    int error = descriptor >= 0 && tprof_os_is_reserved_above(descriptor)
                    ? EBUSY
                    : start_session(handle, settings.options, parents != NULL);
    if (error)
        TPROF_WARN("process ", tprof_decimal(tprof_os_process_id()).text, " cannot record to ",
                   settings.options.path, ": ",
                   error == EBUSY ? "it holds one capture, and another recorder has it"
                                  : tprof_error_text(error));
}

static bool is_start_pending(void)
{
    return tprof_thread_result == TPROF_RESULT_UNKNOWN || this_copy.parents_writer;
}

void tprof_start_if_pending(const tprof_recorder *handle)
{
    if (!is_start_pending() || is_stuck())
        return; /* the second means that the program has zones in its malloc, and we are the caller */
    tprof_os_caller caller;
    tprof_os_enter(&caller, false);
    tprof_take(&control_lock);
    if (is_start_pending())
        start_pending_session(handle);
    if (!this_copy.writer)
        tprof_thread_result = TPROF_RESULT_NONE;
    this_copy.parents_writer = NULL;
    leave(&control_lock, &caller);
}

int tprof_flush_process_session(void)
{
    if (is_stuck())
        return EDEADLK;
    tprof_os_caller caller;
    enter(&drain_lock, &caller);
    tprof_writer *writer = writer_with_news();
    if (writer)
        tprof_drain_and_save(writer);
    int error = writer ? writer->encoding.store.error : ESRCH;
    leave(&drain_lock, &caller);
    return error;
}

int tprof_dump_process_session(const char *path)
{
    if (is_stuck())
        return EDEADLK;
    tprof_os_caller outer, caller;
    tprof_os_enter(&outer, false);
    tprof_destination named;
    int error = path ? tprof_find_destination(&named, path) : 0;
    tprof_os_enter(&caller,
                   this_copy.writes_to_file && (!path || error || tprof_is_file_destination(&named)));
    tprof_take(&drain_lock);
    if (!this_copy.writer || this_copy.writer->options.flight_mib == 0)
        error = ESRCH;
    else if (error)
        TPROF_WARN("cannot dump to ", path, ": ", tprof_error_text(error));
    else
        error = tprof_drain_and_dump(writer_with_news(), path ? &named : NULL);
    leave(&drain_lock, &caller);
    tprof_os_leave(&outer);
    return error;
}

static tprof_session_result stop_session(void)
{
    set_thread_state(true, true);
    tprof_os_wake_sleeper();
    replace_background_thread(false);
    tprof_take(&drain_lock);
    tprof_writer *writer = this_copy.writer;
    tprof_refresh_timeline(&writer->encoding.timeline);
    tprof_take(&news_lock);
    tprof_news news = take_news();
    for (int list = 0; list < 2; list++)
        for (tprof_member *member = list ? writer->members : news.arrivals; member; member = member->next)
            tprof_ring_close(&member->ring);
    this_copy.writer = NULL;
    this_copy.thread_runs = this_copy.thread_should_end = false;
    tprof_thread_result = TPROF_RESULT_NONE;
    tprof_release(&news_lock);
    tprof_admit(writer, news);
    tprof_session_result result = tprof_finish_writer(writer);
    tprof_release(&drain_lock);
    return result;
}

tprof_session_result tprof_stop_process_session(void)
{
    if (is_stuck())
        return (tprof_session_result){EDEADLK, 0};
    tprof_os_caller caller;
    enter(&control_lock, &caller);
    tprof_session_result result = this_copy.writer ? stop_session() : (tprof_session_result){0, 0};
    tprof_thread_result = TPROF_RESULT_NONE;
    this_copy.parents_writer = NULL;
    tprof_os_ignore_death();
    if (!tprof_is_busy()) /* or a handler has called exit, in a call that has the ring */
        leave_session(tprof_os_watched());
    leave(&control_lock, &caller);
    return result;
}

/* Before main, the program has neither pinned its threads nor started a helper. */
static void prepare_at_load(void)
{
    tprof_os_caller caller;
    tprof_os_enter(&caller, false);
    tprof_take(&control_lock);
    hook_process();
    char path[TPROF_MAX_PATH];
    if (tprof_os_get_setting("TPROF_OUTPUT", path, sizeof path) && tprof_os_descriptor_named(path) >= 0)
        tprof_os_reserve_descriptor(tprof_os_descriptor_named(path));
    leave(&control_lock, &caller);
}

static void stop_at_unload(void)
{
    if (is_stuck()) {
        TPROF_WARN("the program ended while its capture was being written, so the last moments are missing");
        return;
    }
    tprof_stop_process_session();
    tprof_os_unhook();
}

TPROF_AT_LOAD_AND_UNLOAD(prepare_at_load, stop_at_unload)
