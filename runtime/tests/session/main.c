#include "scenarios.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef _WIN32
#include <process.h>
#else
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#endif

const char *own_path;
char **arguments;
static atomic_ullong now_ms;

void check_failed(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    _exit(99);
}

void start_with(tprof_session_options options)
{
    options.path = options.path ? options.path : getenv("TPROF_OUTPUT");
    CHECK(tprof_session_start_with(&options) == 0);
}

void stop_and_report(void)
{
    tprof_session_result result = tprof_session_stop();
    fprintf(stderr, "result %d %llu\n", result.error, (unsigned long long)result.lost_events);
}

void record_numbered(unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        char name[64];
        snprintf(name, sizeof name, "%0*u", (int)(i % 50), i);
        TPROF_ZONE(tprof_thread(), name);
    }
}

static uint64_t read_set_clock(void *unused)
{
    (void)unused;
    return now_ms;
}

tprof_clock set_clock(void)
{
    return (tprof_clock){read_set_clock, NULL, 1000};
}

void set_clock_to(uint64_t ms)
{
    now_ms = ms;
}

void pass_ms(uint64_t ms)
{
    now_ms += ms;
}

pthread_t spawn(void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 256 << 10);
    pthread_t thread;
    CHECK(pthread_create(&thread, &attributes, run, argument) == 0);
    pthread_attr_destroy(&attributes);
    return thread;
}

void run_on_thread(void *(*run)(void *), void *argument)
{
    pthread_join(spawn(run, argument), NULL);
}

void run_helper(const char *name)
{
#ifdef _WIN32
    CHECK(_spawnl(_P_WAIT, own_path, "helper", name, NULL) == 0);
#else
    pid_t child = 0;
    int status = 0;
    CHECK(posix_spawn(&child, own_path, NULL, NULL, (char *[]){"helper", (char *)name, NULL}, environ) == 0);
    CHECK(waitpid(child, &status, 0) == child && status == 0);
#endif
}

void say(const char *line)
{
    fprintf(stderr, "%s\n", line);
    fflush(stderr);
}

void wait_for_input(void)
{
    char byte = 0;
    CHECK(read(STDIN_FILENO, &byte, 1) >= 0);
}

int main(int argc, char **argv)
{
#ifdef _WIN32
    const scenario *lists[] = {call_scenarios, thread_scenarios, flight_scenarios, plugin_scenarios};
    own_path = _pgmptr;
#else
    const scenario *lists[] = {call_scenarios,    thread_scenarios, flight_scenarios,   plugin_scenarios,
                               process_scenarios, signal_scenarios, coroutine_scenarios};
    own_path = "/proc/self/exe";
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
#endif
    CHECK(argc >= 2);
    arguments = argv + 2;
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        for (const scenario *each = lists[i]; each->name; each++) {
            if (strcmp(each->name, argv[1]) == 0) {
                each->run();
                return 0;
            }
        }
    }
    return 2;
}
