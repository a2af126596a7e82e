/* Two ways to make packed events smaller: round their times, or keep only some. */
#ifndef TOOLS_REPORT_THINNING_H
#define TOOLS_REPORT_THINNING_H

#include "events.h"

/* Packs them again with their times in units of so many nanoseconds. Returns whether any time changed. */
bool round_events(packed_events *rounded, const packed_events *all, uint64_t unit);

/* A stretch of time that keeps all its events, or else its longest calls. */
typedef struct window {
    uint64_t start, end;
    uint64_t shortest; /* the duration below which its calls are left out */
} window;

/* The caller sets all but the two `shortest`. */
typedef struct thinning {
    uint64_t allowance; /* about how many zones and other items to keep; 0 keeps nothing */
    uint64_t first_time, last_time;
    window *windows; /* in any order; they are sorted and merged */
    size_t window_count;
    const uint32_t *leading_names; /* each keeps its longest call */
    size_t leading_count;

    uint64_t shortest; /* outside the windows */
} thinning;

/* Outside the windows it also keeps, all along the capture, each variable's extremes and a mark of each text.
 * Whatever is kept keeps the zones around it. */
void thin_events(packed_events *kept, const packed_events *all, thinning *plan);

#endif
