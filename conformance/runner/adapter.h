/* Puts cases to the adapter under test: a process for each, or one that serves them all. */
#ifndef CONFORMANCE_RUNNER_ADAPTER_H
#define CONFORMANCE_RUNNER_ADAPTER_H

#include "conformance/cases/case.h"
#include "process.h"

typedef struct adapter {
    char *const *command;
    size_t command_size;
    bool serves;
    double seconds; /* for a small case; a large one gets more */
} adapter;

/* One thread's line to the adapter. Start it zeroed but for `program`. */
typedef struct connection {
    adapter program;
    reply answer; /* to the last case */

    /* Private. */
    process child;
    output request;
} connection;

/* Whether it exits 77 in the mode serve. Call it before any case. */
bool declines_to_serve(connection *line);

void ask_adapter(connection *line, const test_case *test);

/* The same under any name for the mode. */
void ask_in_mode(connection *line, const char *mode, const test_case *test);

void close_connection(connection *line);

#endif
