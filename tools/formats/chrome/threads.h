/* The processes and threads of a Chrome trace, each thread with its timeline. */
#ifndef TOOLS_FORMATS_CHROME_THREADS_H
#define TOOLS_FORMATS_CHROME_THREADS_H

#include "event.h"
#include "timeline.h"

/* Names are numbers in the capture's table, and EMPTY_NAME where the trace gives none. */
typedef struct trace_process {
    uint32_t name, labels;
} trace_process;

typedef struct trace_thread {
    timeline line;
    uint32_t name; /* for all of its time */

    /* Private. */
    uint32_t process;
    uint32_t arrival;
    int64_t ids[2]; /* pid and tid; INT64_MAX for one that is no whole number */
} trace_thread;

/* Zero it, and set `context.names`. */
typedef struct chrome_threads {
    timeline_context context;
    trace_thread *list;
    size_t count;

    /* Private. */
    size_t capacity;
    name_table keys, pids;
    trace_process *processes;
    size_t process_count, process_capacity;
    output text;
} chrome_threads;

/* Each lasts until the next call of either. */
trace_thread *thread_of(chrome_threads *threads, chrome_event *event);
trace_process *process_of(chrome_threads *threads, chrome_event *event);

/* Sends the timelines, and frees everything. */
void send_threads(chrome_threads *threads, source *from);

#endif
