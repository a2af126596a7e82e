/* Two sides, of one run or more, compared name by name: a name's cost against the noise. */
#ifndef TOOLS_ANALYSIS_DIFF_COMPARISON_H
#define TOOLS_ANALYSIS_DIFF_COMPARISON_H

#include "run_costs.h"

/* With so many runs a side, the noise is only what the runs show between them. */
enum { ENOUGH_RUNS = 3 };

/* The runs of both sides share one table of names. */
typedef struct compared_side {
    run_costs *runs;
    size_t count;
} compared_side;

typedef struct comparison_limits {
    double threshold_percent;
    double least_share_percent; /* of all the base's costs, that a name must gain to matter */
} comparison_limits;

typedef enum verdict {
    VERDICT_SAME,
    VERDICT_MINOR,  /* past the threshold, but below the least share */
    VERDICT_UNSURE, /* past both, but within the noise */
    VERDICT_MOVED,  /* time went between the name and the zones inside it */
    VERDICT_SLOWER,
    VERDICT_MORE_CALLS,
    VERDICT_FASTER,
    VERDICT_FEWER_CALLS,
    VERDICT_ADDED,
    VERDICT_REMOVED
} verdict;

/* Each figure is the median of a side's runs. */
typedef struct side_figures {
    const name_figures *run;      /* a lone run's own, or one of the `medians` */
    double cost, calls, covered;  /* for each frame, or for the run */
    double least_cost, most_cost; /* without the outermost quarter of the runs on each side */
    double worst_cost;
} side_figures;

typedef struct name_change {
    uint32_t name;
    verdict judged;
    bool is_regression;
    side_figures base, next;
    double gain, noise; /* in the cost */
} name_change;

typedef struct comparison {
    bool is_per_frame;    /* every run has whole frames */
    name_change *changes; /* the greatest gain first; the caller frees them */
    size_t count;
    name_figures *medians; /* likewise */
} comparison;

comparison compare_sides(const compared_side *base, const compared_side *next, const name_table *names,
                         const comparison_limits *limits);

#endif
