/* One thread's events in any order, held in memory until they can be sent nested and in order of time. */
#ifndef TOOLS_FORMATS_COMMON_TIMELINE_H
#define TOOLS_FORMATS_COMMON_TIMELINE_H

#include "tools/base/names.h"
#include "tools/capture/source.h"

/* The kinds are those of event_kind, where a start and an end are each half of a zone, and these. */
enum {
    ITEM_SPAN = EVENT_KIND_COUNT, /* a whole zone */
    ITEM_SPENT,                   /* an end that has been used */
    ITEM_VARIABLE                 /* plus a value_type, in place of EVENT_VARIABLE */
};

/* The name of an end that gives none. Every other is smaller. */
#define ANY_NAME 0x07ffffffU

/* The end of a span that was never closed. */
#define STILL_OPEN INT64_MAX

typedef struct timeline_item {
    int64_t time; /* in nanoseconds */
    union {
        int64_t end;
        value value;
        size_t link; /* while a start waits for its end */
    };
    uint32_t order; /* in the file */
    unsigned name : 27;
    unsigned kind : 5;
} timeline_item;

/* A zeroed one is empty. */
typedef struct timeline {
    timeline_item *items;
    size_t count, capacity;
} timeline;

/* What the timelines of one file share. */
typedef struct timeline_context {
    name_table *names; /* the capture's */
    uint64_t shift;    /* added to every time, so that none is negative */

    /* Private. */
    struct name_places *places;
} timeline_context;

/* At most UINT32_MAX times. The caller sets the end or the value. */
timeline_item *timeline_add(timeline *line, unsigned kind, int64_t time, uint32_t name);

/* Sends the events, after the thread's name unless that is NO_NAME. That uses the items up. */
void timeline_send(timeline *line, uint32_t thread_name, timeline_context *context, source *from,
                   capture_thread *thread);

void timeline_context_free(timeline_context *context);

/* Private: turns the starts of a timeline that is sorted by time into spans, and spends its ends. */
void timeline_pair(timeline *line, timeline_context *context, bool was_in_order);

#endif
