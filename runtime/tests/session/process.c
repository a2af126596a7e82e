#include "scenarios.h"

#include <dirent.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

static void wait_for_child(pid_t child)
{
    int status = 0;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

/* The child uses the parent's handle, and ends the parent's zones. */
static void fork_inside_a_zone(void)
{
    tprof_recorder *handle = tprof_thread();
    TPROF_ZONE(handle, "parent");
    pid_t silent = fork();
    if (silent == 0)
        exit(0);
    wait_for_child(silent);
    TPROF_BEGIN(handle, "forking");
    pid_t child = fork();
    TPROF_END(handle);
    if (child == 0) {
        CHECK(chdir("/") == 0);
        TPROF_ZONE(handle, "child");
        return;
    }
    wait_for_child(child);
}

static void become_a_daemon(void)
{
    TPROF_MARK(tprof_thread(), "before");
    CHECK(daemon(1, 1) == 0);
    TPROF_MARK(tprof_thread(), "after");
}

static void fork_a_worker(void)
{
    TPROF_MARK(tprof_thread(), "parent");
    pid_t child = fork();
    if (child == 0) {
        TPROF_MARK(tprof_thread(), "worker");
        wait_for_input();
        _exit(0);
    }
    wait_for_child(child);
}

static void exec_self(void)
{
    TPROF_MARK(tprof_thread(), "before");
    CHECK(tprof_session_flush() == 0);
    execl(own_path, "again", "few", (char *)NULL);
}

static void wait_then_record(void)
{
    wait_for_input();
    record_numbered(3);
}

static void leave_a_helper_behind(void)
{
    TPROF_MARK(tprof_thread(), "parent");
    if (fork() == 0)
        execl(own_path, "helper", "late", (char *)NULL);
}

/* The helper's standard output is the program's business, and no place for a capture. */
static void redirect_a_helper(void)
{
    pid_t child = fork();
    if (child == 0 && freopen("save", "w", stdout))
        execl(own_path, "helper", "few", (char *)NULL);
    wait_for_child(child);
    TPROF_MARK(tprof_thread(), "parent");
}

/* The save file also takes every number that the capture may have had. */
static void close_all_descriptors(void)
{
    TPROF_MARK(tprof_thread(), "before");
    CHECK(tprof_session_flush() == 0);
    closefrom(3);
    FILE *save = fopen("save", "w");
    CHECK(save && fputs("saved", save) >= 0 && fflush(save) == 0);
    for (int number = fileno(save) + 1; number < 300; number++)
        CHECK(dup2(fileno(save), number) == number);
    TPROF_MARK(tprof_thread(), "after");
    stop_and_report();
    for (int number = fileno(save); number < 300; number++)
        CHECK(close(number) == 0);
}

static void leave_unawares(void)
{
    TPROF_MARK(tprof_thread(), "lost");
    _exit(0);
}

/* In all it records several times a window of 1 MiB. */
static void fork_often_then_become_a_daemon(void)
{
    for (int i = 0; i < 12; i++) {
        record_numbered(i == 2 ? 50000 : 10000);
        pid_t child = fork();
        if (child == 0)
            _exit(0);
        wait_for_child(child);
    }
    become_a_daemon();
}

static void record_to_a_small_disk(void)
{
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, 100000}) == 0);
    signal(SIGXFSZ, SIG_DFL);
    start_with((tprof_session_options){.thread_buffer_size = 16 << 10});
    record_numbered(20000);
    stop_and_report();
}

static pid_t fork_in_a_scope(void)
{
    TPROF_ZONE(tprof_thread(), "spawn");
    return fork();
}

static void return_through_a_zone_and_exec(void)
{
    pid_t child = fork_in_a_scope();
    if (child == 0)
        execl("/bin/true", "true", (char *)NULL);
    wait_for_child(child);
}

/* Real time is only for those who may have it. */
static void record_first_on_a_pinned_thread(void)
{
    cpu_set_t all, one;
    CHECK(sched_getaffinity(0, sizeof all, &all) == 0);
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    CHECK(sched_setaffinity(0, sizeof one, &one) == 0);
    sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){.sched_priority = 1});
    TPROF_MARK(tprof_thread(), "pinned");
    DIR *threads = opendir("/proc/self/task");
    int free_threads = 0;
    for (const struct dirent *entry; threads && (entry = readdir(threads)) != NULL;) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        free_threads += thread > 0 && thread != getpid() &&
                        sched_getaffinity(thread, sizeof one, &one) == 0 && CPU_EQUAL(&one, &all) &&
                        sched_getscheduler(thread) == SCHED_OTHER;
    }
    CHECK(threads && closedir(threads) == 0 && free_threads == 1);
}

static ucontext_t scheduler, fibers[2];

static void run_quick_fiber(void)
{
    TPROF_ZONE(tprof_thread(), "quick");
    swapcontext(&fibers[0], &scheduler);
}

static void run_slow_fiber(void)
{
    TPROF_ZONE(tprof_thread(), "slow");
    {
        TPROF_ZONE(tprof_thread(), arguments[0]);
        swapcontext(&fibers[1], &scheduler);
    }
    pass_ms(100);
}

/* With a second argument, the starts are written before it shows that the scopes cross. */
static void cross_two_fibers(void)
{
    static char stacks[2][256 << 10];
    start_with((tprof_session_options){.clock = set_clock()});
    for (volatile int i = 0; i < 2; i++) {
        getcontext(&fibers[i]);
        fibers[i].uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = sizeof stacks[i]};
        fibers[i].uc_link = &scheduler;
        makecontext(&fibers[i], i == 0 ? run_quick_fiber : run_slow_fiber, 0);
    }
    for (volatile int turn = 0; turn < 4; turn++) {
        pass_ms(1);
        swapcontext(&scheduler, &fibers[turn % 2]);
        CHECK(!arguments[1] || tprof_session_flush() == 0);
    }
}

const scenario process_scenarios[] = {
    {"fork-exec", return_through_a_zone_and_exec},
    {"pinned", record_first_on_a_pinned_thread},
    {"fibers", cross_two_fibers},
    {"fork", fork_inside_a_zone},
    {"daemon", become_a_daemon},
    {"worker", fork_a_worker},
    {"exec", exec_self},
    {"late", wait_then_record},
    {"outlived", leave_a_helper_behind},
    {"redirected-helper", redirect_a_helper},
    {"closefrom", close_all_descriptors},
    {"_exit", leave_unawares},
    {"late-daemon", fork_often_then_become_a_daemon},
    {"small-disk", record_to_a_small_disk},
    {NULL, NULL},
};
