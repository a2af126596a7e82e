/* What else happened in a frame. Each function but the last returns an array that the caller frees. */
#ifndef TOOLS_ANALYSIS_FRAMES_FRAME_DETAILS_H
#define TOOLS_ANALYSIS_FRAMES_FRAME_DETAILS_H

#include "frames.h"
#include "tools/analysis/variable.h"

/* What each other thread's names cost meanwhile, the greatest self time first. See a cost_sheet's
 * `rough_below`. */
name_cost *frame_other_work(frame_analysis *frames, const frame *one, size_t *count, uint64_t *rough_below);

/* A mark has only a count, and its name is among the analysis's `marks`. */
typedef struct frame_item {
    uint32_t name;
    variable_summary values;
} frame_item;

/* The EVENT_VARIABLE or EVENT_MARK of its own thread, by name, in the order they first came. */
frame_item *frame_items(const frame_analysis *frames, const frame *one, event_kind kind, size_t *count);

/* The stretches outside all frames, in threads that have frames, that are unfinished or long and mostly in
 * zones. Each has the `number` of the frame before it, and the `name` of the zone to blame. */
frame *stalls_outside_frames(frame_analysis *frames, size_t *count);

/* The mean of a variable's last finite value in the frames around this one, or NaN. */
double variable_nearby(const frame_analysis *frames, const frame *one, uint32_t name);

#endif
