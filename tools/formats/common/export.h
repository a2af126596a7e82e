/* The output formats, and what a format's writer works with: events in, one file out. */
#ifndef TOOLS_FORMATS_COMMON_EXPORT_H
#define TOOLS_FORMATS_COMMON_EXPORT_H

#include "tools/base/loss.h"
#include "tools/base/output.h"
#include "tools/capture/capture.h"

/* For a zone with the empty name, where the format needs one. */
#define STAND_IN_NAME "(unnamed)"

/* The capture's `context` while it is being written. */
typedef struct export_job {
    const struct export_format *format;
    output *out;
    const char *path;  /* of `out`; NULL unless output_is_own_file */
    void *state;       /* the writer's own: `state_size` bytes, zeroed at first */
    int status;        /* of the reading; known by `finish` */
    bool is_discarded; /* `out` will not be kept */
} export_job;

enum { LEAVES_OUT_ALL_BUT_ZONES = 1, LEAVES_OUT_SITES = 2, LEAVES_OUT_THREAD_IDS = 4 };

typedef struct export_format {
    const char *name; /* for --to */
    bool is_binary;
    bool keeps_names;          /* needs a name's number to last beyond its batch */
    bool keeps_reserved_zones; /* takes them as they are stored, where the time range allows */
    unsigned leaves_out;       /* which is counted for it */
    size_t state_size;

    /* Gets VIEW_ANALYSIS. It may never be called. */
    capture_receiver *receive;

    /* Always called. Completes the file, and frees what the writer allocated, in each thread too. */
    void (*finish)(capture *whole);
} export_format;

extern const export_format raw_export;
extern const export_format framing_export;
extern const export_format version2_export;
extern const export_format utrace_export;
extern const export_format chrome_export;
extern const export_format folded_export;

/* For the end of a zone, or a span, where the format cannot say that it was still open. */
static inline void count_if_unfinished(const capture_event *event)
{
    if (TPROF_UNLIKELY(event->flags & EVENT_UNFINISHED))
        count_loss("unfinished zones and spans written as finished", 1);
}

/* For a writer that has said why the format cannot hold this capture: no file is left. */
static inline void export_refuse(capture *whole, int status)
{
    export_job *job = whole->context;
    job->is_discarded = true;
    job->status = status;
    capture_stop(whole, status);
}

#endif
