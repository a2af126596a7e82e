/* Two runs compared name by name. Verdicts rest on percentiles and their confidence intervals, never on sums
 * or means, so that neither a rare spike nor the length of a run can sway them. */
#ifndef TOOLS_ANALYSIS_COMPARISON_H
#define TOOLS_ANALYSIS_COMPARISON_H

#include "frames.h"
#include "ranking.h"
#include "statistics.h"

typedef struct compared_run {
    statistics stats;
    frame_analysis frames;
} compared_run;

/* Runs that are to be compared share one table of names, which the caller frees. */
compared_run compared_run_new(name_table *names, frame_rule rule);
void compared_run_take(compared_run *run, unsigned thread, const capture_event *events, size_t count);
void compared_run_free(compared_run *run);

typedef struct comparison_limits {
    double threshold_percent;
    double least_share_percent; /* of the active time, that slowing must cost unless it is far past the
                                   threshold */
} comparison_limits;

/* In the order they are listed. */
typedef enum verdict {
    VERDICT_SLOWER,
    VERDICT_MORE_CALLS,
    VERDICT_UNSURE, /* much slower or faster, but on so few calls that it may be a spike */
    VERDICT_ADDED,
    VERDICT_REMOVED,
    VERDICT_FASTER,
    VERDICT_FEWER_CALLS,
    VERDICT_SAME
} verdict;

static inline bool is_regression(verdict judged)
{
    return judged <= VERDICT_MORE_CALLS;
}

const char *verdict_word(verdict judged);

typedef struct compared_side {
    uint64_t calls, total, self;
    uint64_t whole_calls, median; /* of the calls that are not cut */
    uint64_t frame_count;         /* in the run */
} compared_side;

compared_side compared_side_of(compared_run *run, uint32_t name);

/* One entry for each name: its group is the verdict, its index the name, and its figure the total in the new
 * run, or else in the base. They are sorted. The caller frees the array. */
ranked *compare_runs(compared_run *base, compared_run *next, const comparison_limits *limits, size_t *count);

#endif
