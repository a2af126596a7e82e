#include "scenarios.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void check_failed(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    abort();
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

void wait_for_input(void)
{
    char byte = 0;
    CHECK(read(STDIN_FILENO, &byte, 1) >= 0);
}

int main(int argc, char **argv)
{
    const scenario *lists[] = {thread_scenarios, process_scenarios, flight_scenarios};
    CHECK(argc == 2);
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
