#include "scenarios.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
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

const scenario process_scenarios[] = {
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
