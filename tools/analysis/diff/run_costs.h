/* What each name cost in one run, as `tprof diff` compares it. */
#ifndef TOOLS_ANALYSIS_DIFF_RUN_COSTS_H
#define TOOLS_ANALYSIS_DIFF_RUN_COSTS_H

#include "tools/analysis/frames/frames.h"
#include "tools/analysis/stats/statistics.h"

/* A run's frames are cut into so many parts, which show how much a cost varies within it. */
enum { RUN_PARTS = 8 };

/* Times are nanoseconds over all threads. A span's whole time counts as self time. */
typedef enum run_figure {
    FIGURE_CALLS,
    FIGURE_TOTAL,
    FIGURE_SELF,
    FIGURE_COVERED,
    FIGURE_MEDIAN,  /* of the whole calls, or NaN */
    FIGURE_LONGEST, /* the most self time in one call */
    FIGURE_OUTSIDE, /* the self time before the first whole frame and after the last */
    FIGURE_OUTSIDE_CALLS,
    FIGURE_PART, /* and on: the self time for each frame of a part, or NaN if it has no frames */
    FIGURE_COUNT = FIGURE_PART + RUN_PARTS
} run_figure;

typedef struct name_figures {
    double of[FIGURE_COUNT];
} name_figures;

typedef struct run_costs {
    uint64_t frame_count; /* of the whole ones */
    name_figures *names;  /* by number; the caller frees them */
    size_t count;
} run_costs;

/* Both have taken the whole run, and `frames` is up to date. Frames with numbered names count as one name,
 * their pattern, which is added to the table. */
run_costs run_costs_of(statistics *stats, frame_analysis *frames);

#endif
