/* The one stream of events that every input format becomes and every command consumes. */
#ifndef TOOLS_CAPTURE_EVENT_H
#define TOOLS_CAPTURE_EVENT_H

#include "tools/base/names.h"
#include "tools/base/value.h"

#include <tprof/format2.h>
#include <tprof/session.h>

/* 228 years, which every version of the format holds. */
#define MAX_TIME_NS UINT64_C(7205759403792793500)

typedef enum event_kind {
    /* Numbered as tprof_event_id is. */
    EVENT_CHECKPOINT,
    EVENT_ZONE_START, /* has a name */
    EVENT_ZONE_END,
    EVENT_INFO,     /* one that names nothing; has text */
    EVENT_VARIABLE, /* has a name */

    /* What version 1 carries under reserved names. */
    EVENT_THREAD_NAME, /* has text */
    EVENT_MARK,        /* an instant; has text */
    EVENT_WAIT,        /* value.as_uint nanoseconds off the CPU ended here */
    EVENT_DROPPED,     /* value.as_uint were lost; `type` is the reason, as version 2 numbers them */
    EVENT_SPAN,        /* has a name; ends here after value.as_uint <= time nanoseconds; nests with nothing */
    EVENT_FRAME,       /* one frame ends and the next starts; see EVENT_HAS_CPU_TIME */
    EVENT_KIND_COUNT
} event_kind;

enum event_flag {
    EVENT_UNNAMED = 1,      /* a start or variable that had no name at all */
    EVENT_UNFINISHED = 2,   /* an end that we added, as the zone was still open when its thread ended */
    EVENT_CLIPPED = 4,      /* a start, end or span that we cut at the edge of --start or --end */
    EVENT_HAS_CPU_TIME = 8, /* a frame boundary whose value.as_uint is the thread's CPU time so far */
    EVENT_RESERVED = 16     /* a start with a reserved name, as text; no receiver gets one */
};

/* A zone or span with either flag lasted longer than the part of it that we see. */
#define EVENT_CUT (EVENT_UNFINISHED | EVENT_CLIPPED)

/* So a zeroed event has neither. */
enum { EMPTY_NAME = 0, NO_SITE = 0 };

typedef struct capture_event {
    uint64_t time; /* in nanoseconds, up to MAX_TIME_NS; within a thread it never falls */
    uint32_t name; /* a number in the capture's `names` */
    uint32_t site; /* where in the program the name stands: see capture_site_of */
    union {
        value value;
        const uint8_t *text; /* has NAME_PADDING; lasts until the receiver returns */
    };
    uint32_t text_size;
    uint8_t kind; /* an event_kind */
    uint8_t type; /* a variable's value_type */
    uint8_t flags;
} capture_event;

/* What it adds to the number of open zones. */
static inline int depth_step(const capture_event *event)
{
    return (event->kind == EVENT_ZONE_START) - (event->kind == EVENT_ZONE_END);
}

/* Text need never repeat, so it gets no number. */
static inline bool event_has_text(const capture_event *event)
{
    return event->kind == EVENT_MARK || event->kind == EVENT_THREAD_NAME || event->kind == EVENT_INFO ||
           (event->flags & EVENT_RESERVED) != 0;
}

enum { DROPPED_REASONS = TPROF2_DAMAGED_BYTES + 1 }; /* that are known */

/* The other reasons count no events, or none that a capture could have held. */
static inline bool counts_lost_events(const capture_event *event)
{
    return event->kind == EVENT_DROPPED &&
           (event->type == TPROF2_LOST_EVENTS || event->type >= DROPPED_REASONS);
}

/* Whether a mark is the one with which a flight recorder ends a dump. The cause follows the prefix. */
static inline bool is_dump_mark(name_text text)
{
    return text.size >= strlen(TPROF_DUMP_MARK) &&
           memcmp(text.bytes, TPROF_DUMP_MARK, strlen(TPROF_DUMP_MARK)) == 0;
}

/* Its text or else its name, which is empty for a kind that has neither. */
static inline name_text event_label(const name_table *names, const capture_event *event)
{
    return event_has_text(event) ? (name_text){event->text, event->text_size} : name_of(names, event->name);
}

/* Waits and losses, in formats that have no event for them: an unsigned variable with a reserved name. */

/* If the name is a total's, gives the event that kind and reason, and returns true. */
bool become_total(capture_event *event, name_text name);

/* The padded name of an EVENT_WAIT or an EVENT_DROPPED. */
name_text name_of_total(const capture_event *event);

#endif
