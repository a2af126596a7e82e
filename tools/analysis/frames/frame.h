/* One frame, and what is found about frames. Times are in nanoseconds. */
#ifndef TOOLS_ANALYSIS_FRAMES_FRAME_H
#define TOOLS_ANALYSIS_FRAMES_FRAME_H

#include "zone_log.h"

/* A frame that is busy for more than this many times the running median is a spike. */
#define SPIKE_FACTOR 1.5

/* How long a busy machine is taken to hold a thread up. */
enum { LONGEST_STALL = 100000000 };

typedef enum cause_kind {
    CAUSE_UNKNOWN,
    CAUSE_WORK,
    CAUSE_BLOCKED,   /* in a wait that no work ended; or off the CPU in an unusual zone, or for very long */
    CAUSE_SCHEDULER, /* off the CPU in its usual zones, which are not to blame */
    CAUSE_RECORDER   /* a session held the thread up */
} cause_kind;

typedef struct frame_cause {
    uint32_t name; /* NO_NAME for the frame's own code */
    cause_kind kind;
} frame_cause;

static inline bool blames_zone(frame_cause cause)
{
    return cause.kind == CAUSE_WORK || cause.kind == CAUSE_BLOCKED;
}

typedef struct frame {
    uint64_t start, duration;
    uint64_t slack;         /* the waiting that only filled it up to its period */
    uint64_t typical;       /* the running median of its thread's busy times; 0 if no whole frame is near */
    uint64_t wait;          /* time off the CPU, if has_wait */
    uint64_t recorded_wait; /* the part of that in EVENT_WAITs */
    uint64_t dropped_events;
    uint64_t first_record, last_record; /* these three as in a log_window */
    uint32_t running;
    uint32_t thread, number; /* which counts from 1 in each thread */
    uint32_t name;           /* of its own zone or span, or NO_NAME */
    frame_cause cause;       /* of a spike */
    uint8_t flags;           /* EVENT_UNFINISHED or EVENT_CLIPPED if it is cut, and so lasted longer */
    bool has_wait, is_spike, is_missed; /* a missed frame is a spike, and a cut one is neither */
} frame;

static inline uint64_t busy_time(const frame *one)
{
    return one->duration - one->slack;
}

static inline bool is_frame_slow(const frame *one)
{
    return one->typical > 0 && (double)busy_time(one) > SPIKE_FACTOR * (double)one->typical;
}

/* The frame itself goes by its zone's name. */
static inline uint32_t name_in_frame(const frame *one, uint32_t name)
{
    return name != NO_NAME ? name : one->name;
}

static inline log_window frame_window(const frame *one)
{
    return (log_window){one->start,        one->start + one->duration,
                        one->first_record, one->last_record,
                        one->running,      one->name != NO_NAME && one->last_record != 0};
}

/* One wait's self time from a frame's start to the next one's. */
typedef struct frame_wait {
    uint64_t time, inside; /* the second in the frame itself */
    uint64_t start, end;   /* of its last stretch */
    uint32_t name, number;
} frame_wait;

/* One thread's frames. A zeroed one is empty. */
typedef struct frame_track {
    frame *frames; /* in the order they ended */
    size_t count;
    bool is_stopped;     /* its thread's events stop inside a zone */
    uint32_t stopped_in; /* if so, the innermost */

    uint64_t period;         /* 0 unless a wait paces the frames */
    uint32_t pacing_wait;    /* that one, or NO_NAME */
    uint64_t budget;         /* or 0 */
    const frame *good_frame; /* the median of those that met it, if any did and any missed */

    /* Private. */
    frame_wait *waits;
    size_t capacity, wait_count, wait_capacity;
    log_place place; /* how far the log has been searched */
    uint32_t depth;
    frame open;             /* if its number is not 0 */
    uint32_t open_depth;    /* if it is a zone */
    capture_event boundary; /* the last one */
    bool has_recorded_waits;
} frame_track;

static inline const frame *unfinished_frame(const frame_track *track)
{
    const frame *last = track->count > 0 ? &track->frames[track->count - 1] : NULL;
    return last != NULL && (last->flags & EVENT_UNFINISHED) ? last : NULL;
}

/* What some calls cost. */
typedef struct call_costs {
    uint64_t calls, self, total;
    uint64_t longest;           /* the most self time in one call */
    uint32_t thread, waited_in; /* of that call; if it is not the frame's, the zone that waited for it */
} call_costs;

static inline bool ran_elsewhere(const call_costs *costs, const frame *one)
{
    return costs->calls > 0 && costs->thread != one->thread;
}

typedef enum growth_kind {
    GROWTH_NEW,      /* a typical frame has no such call */
    GROWTH_ONE_CALL, /* most of it is in the longest call */
    GROWTH_MORE_CALLS,
    GROWTH_SLOWER_CALLS
} growth_kind;

/* The calls on one path, against a typical frame's. */
typedef struct name_growth {
    uint32_t path;
    uint32_t name, parent; /* NO_NAME is the frame itself */
    uint32_t child;        /* the one that grew most, or NO_NAME */
    call_costs now, typical;
    int64_t growth; /* of the totals, which lack the zones inside if those have rows of their own */
    growth_kind kind;
} name_growth;

typedef struct frame_explanation {
    const frame *typical; /* what it is compared with; NULL if nothing */
    int64_t lost;         /* in busy time */
    frame_cause cause;    /* CAUSE_UNKNOWN if nothing grew */
    name_growth culprit;
    uint64_t off_cpu; /* apart from slack, and from waiting for work */
} frame_explanation;

typedef struct spike_group {
    frame_cause cause;
    bool is_missed;
    uint64_t count, lost;
    const frame *worst;
} spike_group;

typedef struct lasting_change {
    const frame *at, *example; /* the second is a typical one of the slower side */
    uint64_t before, after;    /* the median busy times, as far as the changes on either side */
    uint64_t at_last;          /* the same for the later half of those after */
    bool is_gradual;           /* it comes as a slope */
    frame_explanation why;     /* of the slower side against the faster */
} lasting_change;

#endif
