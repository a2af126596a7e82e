/* The one stream of events that every input format becomes and every command consumes. */
#ifndef TOOLS_CAPTURE_EVENT_H
#define TOOLS_CAPTURE_EVENT_H

#include "tools/base/names.h"
#include "tools/base/value.h"

#define MAX_TIME_NS (TPROF_MAX_TIME * TPROF_NS_PER_TICK)

typedef enum event_kind {
    /* Numbered as tprof_event_id is. */
    EVENT_CHECKPOINT,
    EVENT_ZONE_START,
    EVENT_ZONE_END,
    EVENT_INFO, /* one that names nothing */
    EVENT_VARIABLE,

    /* Metadata, which a stream carries under reserved names. */
    EVENT_THREAD_NAME,
    EVENT_MARK,   /* an instant, with a name */
    EVENT_WAIT,   /* value.as_uint nanoseconds off the CPU ended here */
    EVENT_DROPPED /* the recorder lost value.as_uint events */
} event_kind;

enum event_flag {
    EVENT_UNNAMED = 1,    /* a start or variable that had no name at all */
    EVENT_UNFINISHED = 2, /* an end that we added, as the zone was still open when its thread ended */
    EVENT_CLIPPED = 4     /* a start or end that we put at the edge of --start or --end */
};

typedef struct capture_event {
    uint64_t time;       /* in nanoseconds, up to MAX_TIME_NS; within a thread it never falls */
    const uint8_t *name; /* never NULL; has NAME_PADDING; lasts until the receiver returns */
    value value;
    uint32_t name_size; /* 0 for a kind that has no name */
    uint8_t kind;       /* an event_kind */
    uint8_t type;       /* a variable's value_type */
    uint8_t flags;
} capture_event;

/* The `name` of an event that has none. */
extern const uint8_t no_name[NAME_PADDING];

#endif
