/* One frame, and what is found about frames. Times are in nanoseconds. */
#ifndef TOOLS_ANALYSIS_FRAMES_FRAME_H
#define TOOLS_ANALYSIS_FRAMES_FRAME_H

#include "costs.h"

/* A frame that takes more than this many times the running median is a spike. */
#define SPIKE_FACTOR 1.5

typedef struct spike_cause {
    uint32_t name; /* NO_NAME for the frame itself or, if it was not running, for no zone in particular */
    bool is_not_running; /* the thread was off the CPU for most of the time lost */
} spike_cause;

typedef struct frame {
    uint64_t start, duration;
    uint64_t typical; /* the running median of its thread's whole frames; 0 if none is near */
    uint64_t wait;    /* time off the CPU, if has_wait */
    uint64_t dropped_events;
    uint64_t first_record, last_record; /* in its thread's log, as in a log_window */
    uint32_t thread, number;            /* which counts from 1 in each thread */
    uint32_t name;                      /* of its own zone or span, or NO_NAME */
    spike_cause cause;                  /* if has_cause */
    uint8_t flags; /* EVENT_UNFINISHED or EVENT_CLIPPED if it is cut, and so lasted longer */
    bool has_wait, is_spike, has_cause; /* a cut frame is no spike */
} frame;

static inline bool is_frame_slow(const frame *one)
{
    return one->typical > 0 && (double)one->duration > SPIKE_FACTOR * (double)one->typical;
}

typedef enum growth_kind {
    GROWTH_NEW,      /* a typical frame has no such call */
    GROWTH_ONE_CALL, /* most of it is in the longest call */
    GROWTH_MORE_CALLS,
    GROWTH_SLOWER_CALLS
} growth_kind;

/* One name's self time, over all threads, against a typical frame's. */
typedef struct name_growth {
    name_cost now, typical;
    uint64_t growth;
    growth_kind kind;
    bool is_background; /* its calls on other threads run across frames, so only one long call counts */
} name_growth;

typedef struct frame_explanation {
    name_growth *grown; /* the culprit, and then the others by growth */
    size_t count;
    size_t notable_count; /* the leading ones that are no trifle */
    bool is_not_running;  /* as in a spike_cause */
    bool is_rough;        /* the figures are estimates, from a part of the log that was folded */
} frame_explanation;

typedef struct spike_group {
    spike_cause cause;
    uint64_t count;
    uint64_t lost; /* the sum of their times above the running median */
    const frame *worst;
} spike_group;

typedef struct lasting_change {
    const frame *at;
    uint64_t before, after; /* the median frame times, as far as the changes on either side */
    uint64_t at_last;       /* the same for the later half of those after */
    bool is_gradual;        /* it comes as a slope, or in several steps */
    bool is_not_running;    /* most of the difference is time off the CPU, and so no zone is to blame */
    name_growth why;        /* of the slower side against the faster; no growth if nothing explains it */
} lasting_change;

#endif
