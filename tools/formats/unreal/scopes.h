/* Turns the CPU scopes of one Unreal thread, from batches and from timed events, into zones. */
#ifndef TOOLS_FORMATS_UNREAL_SCOPES_H
#define TOOLS_FORMATS_UNREAL_SCOPES_H

#include "survey.h"

/* What the threads of a file share. */
typedef struct utrace_scopes {
    source *from;
    utrace_survey *survey;
    uint64_t ns_per_cycle; /* 0 unless that is a whole number */
    uint64_t first_time;   /* of any thread; NO_END at first */
    uint64_t rounded_times;
    size_t queued;
    uint64_t resumed_scopes;
} utrace_scopes;

typedef struct utrace_thread {
    utrace_scopes *file;
    const surveyed_stream *stream;
    capture_thread *thread;

    /* Private. */
    bool has_begun, has_ended;
    uint64_t offset;     /* of the latest event */
    uint64_t last_cycle; /* of the batches */
    utrace_role version; /* likewise */
    uint64_t time;
    size_t depth;

    /* A timed scope is a CPU scope only if the next event says so. A byte for each open one tells. */
    output timed_scopes;
    bool has_just_entered;
    uint64_t entered_cycle;

    /* Timed scopes are written at once, and wait here for the batches that hold what came before them. */
    struct timed_edge {
        uint64_t cycle;
        uint32_t name; /* NO_NAME for a leave */
    } * queue;
    size_t queue_start, queue_end, queue_capacity;
} utrace_thread;

void utrace_take_scopes(utrace_thread *thread, const utrace_event *event);

/* Sends the zones that are held back, and frees the thread's memory. */
void utrace_finish_scopes(utrace_thread *thread);

/* Sends the thread's name at this time, unless its first zone has done that. */
void utrace_begin_thread(utrace_thread *thread, uint64_t time);

#endif
