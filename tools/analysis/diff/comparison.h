/* Two sides, of one run or more, compared name by name. Each run is first reduced to its run_costs. */
#ifndef TOOLS_ANALYSIS_DIFF_COMPARISON_H
#define TOOLS_ANALYSIS_DIFF_COMPARISON_H

#include "tools/analysis/frames/frames.h"
#include "tools/analysis/stats/statistics.h"

/* run_costs.c: what each name cost in one run, as `tprof diff` compares it. */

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

/* comparison.c: a name's cost against the noise. */

/* With so many runs a side, the noise is only what the runs show between them. */
enum { ENOUGH_RUNS = 3 };

/* The runs of both sides share one table of names. */
typedef struct compared_side {
    run_costs *runs;
    size_t count;
} compared_side;

/* site_match.c: for --by-site. Gives each name the one in the base to compare it with: itself, its site
 * before that moved, or NO_NAME for a site that has moved away. The caller frees the array. */
uint32_t *match_sites(const compared_side *base, const compared_side *next, const name_table *names);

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
