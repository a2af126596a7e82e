/* One frame with what happened in it, and lists of the slowest. Names are numbers in the analysis's table. */
#ifndef TOOLS_ANALYSIS_FRAME_H
#define TOOLS_ANALYSIS_FRAME_H

#include "variable.h"

/* The zones of one name, among them the frame itself. */
typedef struct frame_zone {
    uint32_t name;
    uint32_t parent; /* of the call with the most self time; NO_NAME if that is the frame itself */
    uint64_t calls, self;
    uint64_t greatest_self;
} frame_zone;

typedef struct frame_variable {
    uint32_t name;
    variable_summary values;
} frame_variable;

typedef struct frame_mark {
    uint32_t name;
    uint64_t count;
} frame_mark;

typedef struct frame {
    uint64_t number; /* from 1 in each thread */
    unsigned thread;
    unsigned flags;      /* EVENT_UNFINISHED or EVENT_CLIPPED if it is cut, and so lasted longer */
    uint32_t name;       /* of its own zone */
    uint32_t stopped_in; /* the innermost zone that was unfinished, or NO_NAME */
    uint64_t start, duration;
    uint64_t wait, dropped_events;
    uint64_t unlogged_below; /* its timeline may lack zones shorter than this */

    /* Each has one entry for a name. */
    frame_zone *zones;
    frame_variable *variables;
    frame_mark *marks;
    size_t zone_count, variable_count, mark_count;
} frame;

/* The slowest frames offered, slowest first; of equal ones, the earliest. Zero it, and set the limit. */
typedef struct frame_list {
    size_t limit;
    frame **frames;
    size_t count;
} frame_list;

/* Returns the list's own copy, or NULL if the frame is not slow enough. */
frame *frame_list_offer(frame_list *list, const frame *offered);

/* Frees the frames. The list can be used again. */
void frame_list_clear(frame_list *list);

#endif
