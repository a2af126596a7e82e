/* The part of finding frames that sees every event: it logs them, and tallies what could be frames. */
#ifndef TOOLS_ANALYSIS_FRAMES_FRAME_INTAKE_H
#define TOOLS_ANALYSIS_FRAMES_FRAME_INTAKE_H

#include "frame_choice.h"
#include "zone_log.h"

/* A zeroed one is empty. */
typedef struct frame_intake {
    zone_log log;
    frame_evidence evidence;
    name_table marks; /* a mark's `name` in the log is a number in this */

    /* Private. */
    struct zone_stack *stacks;
    size_t stack_count, stack_capacity;
} frame_intake;

void intake_take(frame_intake *intake, unsigned thread, const capture_event *events, size_t count);

/* Call before reading the evidence. `names` are the capture's. */
void intake_settle(frame_intake *intake, const name_table *names);

void intake_free(frame_intake *intake);

#endif
