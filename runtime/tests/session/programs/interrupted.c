/* Interrupts a zone at each of its instructions in turn, with a handler that records one too. If `restarts`,
 * another thread first replaces the session. Prints how many instructions there were. x86-64 Linux. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#endif
#include <tprof/tprof.h>

#include <pthread.h>
#include <signal.h>
#include <stdio.h>

#define TRAP_FLAG 0x100

static volatile int steps_left;
static bool restarts;

static void *restart(void *unused)
{
    tprof_session_stop();
    tprof_session_start("/dev/null");
    return unused;
}

static void on_step(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info;
    if (--steps_left > 0)
        return;
    ((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] &= ~TRAP_FLAG;
    pthread_t other;
    if (restarts && pthread_create(&other, NULL, restart, NULL) == 0)
        pthread_join(other, NULL);
    TPROF_BEGIN(tprof_thread(), "handler");
    TPROF_END(tprof_thread());
}

__attribute__((noinline)) static void record_zone(void)
{
    TPROF_BEGIN(tprof_thread(), "interrupted");
    TPROF_END(tprof_thread());
}

int interrupt_everywhere(int argc);
int interrupt_everywhere(int argc)
{
    restarts = argc > 1;
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_step, .sa_flags = SA_SIGINFO}, NULL);
    int step = 0;
    while (steps_left == 0) {
        record_zone();
        steps_left = ++step;
        __asm__ __volatile__("pushfq; orq %0, (%%rsp); popfq" : : "i"(TRAP_FLAG) : "memory");
        record_zone();
        __asm__ __volatile__("pushfq; andq %0, (%%rsp); popfq" : : "i"(~TRAP_FLAG) : "memory");
    }
    fprintf(stderr, "steps %d\n", step - 1);
    return 0;
}
