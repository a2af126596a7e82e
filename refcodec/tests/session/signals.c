#include "scenarios.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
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
    start_with((tprof_session_options){.thread_buffer_size = 16 << 10});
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

const scenario signal_scenarios[] = {
    {"timer", record_under_a_timer},
    {"own-handler", outlive_a_signal},
    {NULL, NULL},
};
