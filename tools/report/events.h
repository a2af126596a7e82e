/* The events of all threads, packed in the order they came. page/events.js reads the same columns.
 *
 * Each event is a kind and a gap, the time since the event before. Those that are not zones have details too.
 * PACKED_THREAD and PACKED_CUT have no gap, and only say something of what follows. */
#ifndef TOOLS_REPORT_EVENTS_H
#define TOOLS_REPORT_EVENTS_H

#include "column.h"

#include "tools/capture/event.h"

/* Each with its details. */
typedef enum packed_kind {
    PACKED_END,
    PACKED_THREAD,  /* its index, and the step to its time */
    PACKED_CUT,     /* the next event is where a call was cut */
    PACKED_SPAN,    /* name, duration */
    PACKED_WAIT,    /* name, duration */
    PACKED_MARK,    /* none: its size and its text are among the texts */
    PACKED_DROPPED, /* how many */
    PACKED_VALUE,   /* name, value_type, the high and the low 32 bits */
    PACKED_START    /* plus the zone's name */
} packed_kind;

enum { KINDS, GAPS, DETAILS, TEXTS, EVENT_COLUMN_COUNT };

/* A zeroed one has no events. */
typedef struct packed_events {
    column columns[EVENT_COLUMN_COUNT];
    uint64_t counts[EVENT_KIND_COUNT]; /* by event_kind; ends are not counted */
    uint64_t count;                    /* of all */
    uint64_t cut_text_count, thread_count;
    uint64_t base_time; /* from which the first step counts */
    uint64_t first_span_start;
    bool *uses_name;
    size_t name_count;

    /* Private. */
    bool *has_thread;
    size_t name_capacity, index_count, index_capacity;
    uint64_t time;
    unsigned thread_plus_one;
} packed_events;

/* Takes a batch of VIEW_ANALYSIS, and passes over what no timeline shows. */
void pack_events(packed_events *packed, unsigned thread, const capture_event *events, size_t count);

/* After the last batch, the first starts the rest of the packing, and the second waits for it. */
void packed_events_end(packed_events *packed);
void packed_events_finish(packed_events *packed);
void packed_events_free(packed_events *packed);

/* Of finished events: calls `receive` with each, as a batch of one. */
typedef void event_receiver(void *context, unsigned thread, const capture_event *event);
void replay_events(const packed_events *packed, event_receiver *receive, void *context);

#endif
