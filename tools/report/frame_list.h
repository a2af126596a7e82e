/* The frames, each with its explanation, packed for page/frames.js. */
#ifndef TOOLS_REPORT_FRAME_LIST_H
#define TOOLS_REPORT_FRAME_LIST_H

#include "document.h"
#include "report.h"
#include "thinning.h"

enum { FRAME_TIMES, FRAME_NOTES, FRAME_GROWTH, FRAME_COLUMN_COUNT };

/* Set the first group, and zero the rest. */
typedef struct frame_listing {
    uint64_t unit;          /* of its times, in nanoseconds */
    uint64_t most;          /* beyond this many frames, each stretch of them gives its slowest */
    const thinning *wanted; /* and the frames in these windows */

    column columns[FRAME_COLUMN_COUNT];
} frame_listing;

/* Finishes the columns, and says in the document how many frames each thread has in them. */
void list_frames(frame_listing *listing, report *page, document *data);

static inline uint64_t frame_total(const frame_analysis *frames)
{
    return frames->durations.count + frames->cut_count;
}

#endif
