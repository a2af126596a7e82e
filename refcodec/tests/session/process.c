#include "scenarios.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void record_a_few(void)
{
    record_numbered(3);
}

static void record_at_exit(void)
{
    TPROF_MARK(tprof_thread(), "at exit");
}

static void exit_inside_a_zone(void)
{
    atexit(record_at_exit);
    TPROF_BEGIN(tprof_thread(), "left open");
    exit(7);
}

static void *hang_in_a_zone(void *unused)
{
    record_numbered(100);
    TPROF_BEGIN(tprof_thread(), "the zone in which this thread hangs");
    wait_for_input();
    return unused;
}

static void hang_then_crash(void)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    pthread_join(spawn(hang_in_a_zone, NULL), NULL);
    abort();
}

static void wait_for_child(pid_t child)
{
    int status = 0;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void fork_inside_a_zone(void)
{
    TPROF_ZONE(tprof_thread(), "parent");
    pid_t silent = fork();
    if (silent == 0)
        exit(0);
    wait_for_child(silent);
    pid_t child = fork();
    if (child == 0) {
        CHECK(chdir("/") == 0);
        TPROF_BEGIN(tprof_thread(), "child");
        exit(0);
    }
    wait_for_child(child);
    record_numbered(1);
}

static void run_another_program(void)
{
    TPROF_ZONE(tprof_thread(), "parent");
    CHECK(tprof_session_flush() == 0);
    pid_t child = fork();
    if (child == 0) {
        execl("/proc/self/exe", "scenarios", "few", (char *)NULL);
        _exit(1);
    }
    wait_for_child(child);
}

static void record_a_lot(void)
{
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    start_with((tprof_session_options){.thread_buffer_size = 16 << 10});
    record_numbered(20000);
    stop_and_report();
}

static void record_to_a_small_disk(void)
{
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, 100000}) == 0);
    record_a_lot();
}

static void drop_when_behind(void)
{
    start_with((tprof_session_options){.thread_buffer_size = 16 << 10, .drops_when_behind = true});
    TPROF_BEGIN(tprof_thread(), "outer");
    record_numbered(20000);
    TPROF_END(tprof_thread());
    fputs("recorded\n", stderr);
    stop_and_report();
}

static void refuse_bad_options(void)
{
    CHECK(tprof_session_start(NULL) == EINVAL && tprof_session_start_with(NULL) == EINVAL);
    CHECK(tprof_session_start("missing/file") == ENOENT);
    CHECK(tprof_session_start_with(&(tprof_session_options){"a", .thread_buffer_size = 100}) == EINVAL);
    CHECK(tprof_session_start_with(&(tprof_session_options){"a", .slow_frame_ns = 1}) == EINVAL);
    CHECK(tprof_session_start_with(&(tprof_session_options){"-", .flight_mib = 1}) == EINVAL);
}

const scenario process_scenarios[] = {
    {"few", record_a_few},
    {"exit", exit_inside_a_zone},
    {"hang", hang_then_crash},
    {"fork", fork_inside_a_zone},
    {"exec", run_another_program},
    {"lot", record_a_lot},
    {"small-disk", record_to_a_small_disk},
    {"drop", drop_when_behind},
    {"bad-options", refuse_bad_options},
    {NULL, NULL},
};
