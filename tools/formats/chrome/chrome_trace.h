/* Gives Chrome's trace events their meaning, and collects them by thread. */
#ifndef TOOLS_FORMATS_CHROME_CHROME_TRACE_H
#define TOOLS_FORMATS_CHROME_CHROME_TRACE_H

#include "chrome_time.h"
#include "tools/formats/common/timeline.h"

typedef enum chrome_text {
    TEXT_NAME,
    TEXT_NAME_BYTES,
    TEXT_CATEGORY,
    TEXT_PID,
    TEXT_TID,
    TEXT_ID,
    CHROME_TEXTS
} chrome_text;

/* One object of the event list. */
typedef struct chrome_event {
    char phase; /* 0 if it has none */
    chrome_time time, duration;
    output texts[CHROME_TEXTS]; /* strings or numbers, as written; empty if missing */
    bool has_name;

    /* The members of "args". Those that are strings or numbers are in `arguments`: a key, then a value,
     * each ended by a NUL. */
    size_t argument_count;
    output arguments;
} chrome_event;

/* Zero it, and set `context.names`. */
typedef struct chrome_trace {
    timeline_context context;
    name_table thread_keys;
    struct trace_thread *threads;
    struct trace_thread *current; /* that of the event being added */
    size_t thread_capacity;
    output key;
    uint64_t size;    /* in events */
    bool is_own;      /* we wrote it, so that digits below a nanosecond only break ties */
    int64_t earliest; /* or 0, if that is earlier */
} chrome_trace;

/* Returns NULL, or the limit that the event is past. */
const char *chrome_trace_add(chrome_trace *trace, chrome_event *event);

/* Sends all that was added, and frees the trace. */
void chrome_trace_finish(chrome_trace *trace, source *from);

#endif
