/* One thread's frames: finding them in its log, and judging each against those around it. */
#ifndef TOOLS_ANALYSIS_FRAMES_FRAME_TRACK_H
#define TOOLS_ANALYSIS_FRAMES_FRAME_TRACK_H

#include "frame.h"
#include "frame_choice.h"
#include "zone_log.h"

/* A zeroed one is empty. Free `frames` afterwards. */
typedef struct frame_track {
    frame *frames; /* in the order they ended */
    size_t count;
    bool is_stopped;     /* its thread's events stop inside a zone */
    uint32_t stopped_in; /* if so, the innermost */

    /* Private. */
    size_t capacity, judged_count;
    uint64_t position, time; /* of the next record, and of the one before it */
    uint32_t depth;
    frame open;          /* if its number is not 0 */
    uint32_t open_depth; /* if it is a zone */
    bool has_waits;
    capture_event boundary; /* the last one */
} frame_track;

typedef struct frame_filter {
    frame_source source;
    size_t level;        /* or 0 */
    const bool *matches; /* by name + 1 */
} frame_filter;

/* Adds the frames that have ended since the last call. The filter must mean the same each time. */
void find_frames(frame_track *track, unsigned thread, const thread_log *log, const frame_filter *filter);

/* Brings `typical` and `is_spike` up to date. */
void judge_frames(frame_track *track);

static inline const frame *unfinished_frame(const frame_track *track)
{
    const frame *last = track->count > 0 ? &track->frames[track->count - 1] : NULL;
    return last != NULL && (last->flags & EVENT_UNFINISHED) ? last : NULL;
}

/* The frame's time, as its own thread has it. */
log_window frame_window(const frame *one);

#endif
