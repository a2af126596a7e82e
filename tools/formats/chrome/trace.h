/* Gives Chrome's trace events their meaning, and collects them by thread. */
#ifndef TOOLS_FORMATS_CHROME_TRACE_H
#define TOOLS_FORMATS_CHROME_TRACE_H

#include "async.h"
#include "hint.h"

typedef struct chrome_trace {
    chrome_threads threads;
    bool has_samples;

    /* Private. */
    source *from;
    chrome_async async;
    argument_hint hint;
    unsigned keys_met; /* a bit for each --arg */
    uint64_t size;     /* in events */
    bool is_own;       /* we wrote it, so that digits below a nanosecond only break ties */
    bool has_content;
    int64_t earliest; /* or 0, if that is earlier */
    int64_t latest;
} chrome_trace;

void chrome_trace_init(chrome_trace *trace, source *from);

/* Returns NULL, or the limit that the trace would pass. */
const char *chrome_trace_check_room(chrome_trace *trace, const chrome_event *event);

/* Returns NULL, or why the event is left out. */
const char *chrome_trace_add(chrome_trace *trace, chrome_event *event);

/* Sends all that was added, and frees the trace. */
void chrome_trace_finish(chrome_trace *trace);

#endif
