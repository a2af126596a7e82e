#include "scenarios.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

static volatile sig_atomic_t signal_count;

static void record_in_handler(int number)
{
    (void)number;
    TPROF_ZONE(tprof_thread(), "handler"); /* NOLINT(bugprone-signal-handler) */
    signal_count++;
}

static void handle(int number, void (*handler)(int), struct sigaction *earlier)
{
    CHECK(sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, earlier) ==
          0);
}

/* A small ring, so that signals also land in the session's slow paths. */
static void record_under_a_timer(void)
{
    start_with((tprof_session_options){.thread_buffer_size = 16 << 10,
                                       .flight_mib = getenv("TPROF_FLIGHT_MIB") != NULL});
    TPROF_MARK(tprof_thread(), "started");
    handle(SIGALRM, record_in_handler, NULL);
    CHECK(setitimer(ITIMER_REAL, &(struct itimerval){{0, 50}, {0, 50}}, NULL) == 0);
    unsigned count = 0;
    for (; signal_count < 200 && count < 1000000; count++) {
        TPROF_ZONE(tprof_thread(), "outer");
        TPROF_BEGIN(tprof_thread(), "inner");
        for (volatile int work = 0; work < 200; work++)
            continue;
        TPROF_END(tprof_thread());
    }
    handle(SIGALRM, SIG_IGN, NULL);
    fprintf(stderr, "counts %u %d\n", count, (int)signal_count);
    stop_and_report();
}

static struct sigaction earlier_action;

static void count_signal(int number)
{
    (void)number;
    signal_count++;
}

static void count_and_pass_on(int number, siginfo_t *information, void *context)
{
    signal_count++;
    earlier_action.sa_sigaction(number, information, context);
}

static void leave_at_once(int number)
{
    _exit(number);
}

static void outlive_a_signal(void)
{
    const char *how = arguments[0];
    if (strcmp(how, "later") != 0)
        handle(SIGTERM,
               strcmp(how, "ignored") == 0 ? SIG_IGN
               : strcmp(how, "exits") == 0 ? leave_at_once
                                           : count_signal,
               NULL);
    TPROF_MARK(tprof_thread(), "before");
    if (strcmp(how, "later") == 0)
        sigaction(SIGTERM, &(struct sigaction){.sa_sigaction = count_and_pass_on, .sa_flags = SA_SIGINFO},
                  &earlier_action);
    raise(SIGTERM);
    CHECK(signal_count == (strcmp(how, "ignored") != 0));
    TPROF_MARK(tprof_thread(), "after");
    stop_and_report();
    struct sigaction left;
    CHECK(sigaction(SIGINT, NULL, &left) == 0 && left.sa_handler == SIG_DFL);
}

static void die_after_restoring_a_handler(void)
{
    TPROF_MARK(tprof_thread(), "before");
    signal(SIGTERM, signal(SIGTERM, SIG_IGN));
    raise(SIGTERM);
}

/* To overrun the stack is to crash. */
static void handle_on_a_small_stack(void)
{
    enum { GUARD = 64 << 10, SIZE = 16 << 10 };
    char *memory = mmap(NULL, GUARD + SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    CHECK(mprotect(memory + GUARD, SIZE, PROT_READ | PROT_WRITE) == 0);
    CHECK(sigaltstack(&(stack_t){.ss_sp = memory + GUARD, .ss_size = SIZE}, NULL) == 0);
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = leave_at_once, .sa_flags = SA_ONSTACK}, NULL);
    TPROF_MARK(tprof_thread(), "before");
    raise(SIGTERM);
}

static void finish_at_exit(void)
{
    CHECK(tprof_session_flush() == EDEADLK && tprof_session_dump(NULL) == EDEADLK);
    CHECK(tprof_session_stop().error == EDEADLK);
}

static uint64_t read_clock_or_raise(void *is_armed)
{
    if (*(bool *)is_armed)
        raise(SIGUSR1);
    return 0;
}

/* A flush reads the clock while it has the writer. Signals wait for that, unless the output is a pipe. */
static void exit_from_inside_a_flush(void)
{
    static bool is_armed;
    start_with((tprof_session_options){.clock = {read_clock_or_raise, &is_armed, 1000}});
    atexit(finish_at_exit);
    handle(SIGUSR1, exit, NULL);
    is_armed = true;
    tprof_session_flush();
}

static void report_and_die(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

/* Slow frames and handled signals each use up their dumps first. */
static void crash_after_many_dumps(void)
{
    handle(SIGTERM, count_signal, NULL);
    handle(SIGSEGV, report_and_die, NULL);
    start_with(
        (tprof_session_options){.flight_mib = 1, .clock = set_clock(), .slow_frame_ns = 1, .max_dumps = 1});
    for (int i = 0; i < 3; i++) {
        TPROF_BEGIN(tprof_thread(), "frame");
        pass_ms(30);
        TPROF_END(tprof_thread());
        CHECK(tprof_session_flush() == 0 && raise(SIGTERM) == 0);
    }
    raise(SIGSEGV);
}

/* The allocator aborts while it holds its lock, which a translated strerror would want. */
static void fail_to_dump_inside_malloc(void)
{
    setlocale(LC_ALL, "");
    record_numbered(20000);
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, 1000}) == 0);
    char *volatile twice = malloc(4000), *volatile after = malloc(4000);
    for (int i = 0; i < 2; i++)
        free(twice); /* NOLINT(clang-analyzer-unix.Malloc) */
    free(after);
}

const scenario signal_scenarios[] = {
    {"crash-late", crash_after_many_dumps},
    {"dump-in-malloc", fail_to_dump_inside_malloc},
    {"restored-handler", die_after_restoring_a_handler},
    {"small-stack", handle_on_a_small_stack},
    {"exit-inside", exit_from_inside_a_flush},
    {"timer", record_under_a_timer},
    {"own-handler", outlive_a_signal},
    {NULL, NULL},
};
