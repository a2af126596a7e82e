/* The stages between a source and the receiver: overlap, nest, then clip. Private to this folder. */
#ifndef TOOLS_CAPTURE_STAGES_H
#define TOOLS_CAPTURE_STAGES_H

#include "source.h"

typedef struct listed_file {
    const char *path;
    input in;
    const input_format *format; /* NULL unless it is open */
    file_origin origin;
    uint64_t delay;

    /* Files with one origin are of one run, as a flight recorder's dumps are. */
    size_t place, run; /* in the list as it was given: its own, and the first of its run */
    bool shares_run;
    file_extent extent;       /* if so */
    uint64_t since;           /* the capture's time up to which other threads stand for this file's */
    struct listed_file *next; /* the one that overlaps it, or NULL */
} listed_file;

typedef struct overlap {
    size_t repeated;    /* of the events, from the first */
    uint64_t lost_ends; /* of zones that ended in a part that no file has, as when one is damaged */
    uint64_t time;      /* at which those were last seen */
} overlap;

/* Finds what the run's earlier files have had of these events. The caller passes on the others. */
overlap find_overlap(source *from, const capture_thread *thread, capture_event *events, size_t count);

/* Passes on what is queued, and tells of what the file lacks. */
void end_file(source *from);

/* Gives the events the promises of VIEW_NESTED or VIEW_ANALYSIS, in place, and passes them on. Returns
 * false, having passed on those before it, at a zone deeper than MAX_DEPTH. */
bool nest_events(capture *whole, capture_thread *thread, capture_event *events, size_t count);

/* Ends the zones still open. */
void nest_finish(capture *whole, capture_thread *thread);

/* Each of these may turn the event into another, and returns whether to pass it on. They take a start with
 * EVENT_RESERVED, a variable inside a reserved zone, and the end of that zone. */
bool read_reserved_start(const capture *whole, capture_thread *thread, capture_event *event);
bool read_reserved_variable(const capture *whole, capture_thread *thread, capture_event *event);
bool read_reserved_end(const capture *whole, capture_thread *thread, capture_event *event);

/* Passes on what lies in the time range. */
void clip_events(capture *whole, capture_thread *thread, capture_event *events, size_t count);

#endif
