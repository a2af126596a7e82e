/* One thread's events in any order, held in memory until they can be sent nested and in order of time. */
#ifndef TOOLS_FORMATS_CHROME_TIMELINE_H
#define TOOLS_FORMATS_CHROME_TIMELINE_H

#include "tools/capture/source.h"

/* The kinds are those of event_kind, where a start and an end are each half of a zone, and these. */
enum {
    ITEM_ZONE = EVENT_KIND_COUNT, /* a whole zone */
    ITEM_SPENT,                   /* an end that has been used */
    ITEM_UNFINISHED_SPAN,
    ITEM_FRAME_WITH_CPU_TIME,
    ITEM_VARIABLE /* plus a value_type, in place of EVENT_VARIABLE */
};

/* The label of an item that has no name, such as an end that gives none. Every other is smaller. */
#define ANY_LABEL 0x07ffffffU
#define ANY_KIND 0x1fU

/* An item's label is the number of its name, or one from timeline_label_number. An end's is always a name,
 * and that of EVENT_DROPPED is its reason. */
typedef struct timeline_label {
    uint32_t name;
    uint32_t stem; /* the name that its end has */
    uint32_t site;
} timeline_label;

/* The end of a zone that was never closed. */
#define STILL_OPEN INT64_MAX

typedef struct timeline_item {
    int64_t time; /* in nanoseconds */
    union {
        int64_t end;
        value value;
        size_t link; /* while a start waits for its end */
    };
    uint32_t order; /* in the file */
    unsigned label : 27;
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
    bool has_gaps;     /* events were lost, so an end may lack its start */

    /* Private. */
    name_table labels;
    struct name_places *places;
    size_t place_count, place_capacity;
} timeline_context;

/* At most UINT32_MAX times. The caller sets the end or the value. */
timeline_item *timeline_add(timeline *line, unsigned kind, int64_t time, uint32_t label);

/* Whether that many more names and labels can be told apart. */
bool timeline_has_room(const timeline_context *context, size_t count);

uint32_t timeline_label_number(timeline_context *context, timeline_label label);
timeline_label timeline_label_of(const timeline_context *context, uint32_t number);

static inline uint32_t timeline_stem(const timeline_context *context, uint32_t number)
{
    return timeline_label_of(context, number).stem;
}

/* For qsort: by time, and then by order. */
int timeline_by_time(const void *left_item, const void *right_item);

void timeline_context_free(timeline_context *context);

/* timeline_pairs.c: finds each start's end. An end closes the latest open zone of its name, or else the
 * innermost one. */

/* Turns the starts of a timeline that is sorted by time into whole zones, and spends its ends. */
void timeline_pair(timeline *line, timeline_context *context, bool was_in_order);

/* timeline_send.c: puts a timeline in order, nests its zones and sends it. */

/* Sends the events, after the thread's name unless that is empty. That uses the items up. */
void timeline_send(timeline *line, uint32_t thread_name, timeline_context *context, source *from,
                   capture_thread *thread);

#endif
