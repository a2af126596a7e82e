/* The part of finding frames that sees every event: it logs them, and tallies what could be frames. It does
 * so on a second processor, if there is one. */
#ifndef TOOLS_ANALYSIS_FRAMES_FRAME_INTAKE_H
#define TOOLS_ANALYSIS_FRAMES_FRAME_INTAKE_H

#include "frame_choice.h"
#include "tools/capture/relay.h"
#include "zone_log.h"

/* A zeroed one is empty. It may be read only from intake_settle until the next batch. */
typedef struct frame_intake {
    zone_log log;
    frame_evidence evidence;
    name_table marks; /* a mark's `name` in the log is a number in this */

    /* Private. */
    relay aside;
    size_t bytes; /* 0 only before the first batch */
    struct zone_stack *stacks;
    size_t stack_count, stack_capacity;
} frame_intake;

/* Returns about how many bytes the log will then have. */
size_t intake_take(frame_intake *intake, unsigned thread, const capture_event *events, size_t count);

/* Waits until every event is logged. `names` are the capture's. */
void intake_settle(frame_intake *intake, const name_table *names);

void intake_free(frame_intake *intake);

#endif
