/* Two sides, of one run or more, compared name by name. Each run is first reduced to its run_costs. */
#ifndef TOOLS_ANALYSIS_DIFF_COMPARISON_H
#define TOOLS_ANALYSIS_DIFF_COMPARISON_H

#include "tools/analysis/frames/frames.h"
#include "tools/analysis/stats/statistics.h"

/* run_costs.c: what each name cost in one run, as `tprof diff` compares it. */

enum {
    LEAST_FRAMES = 4, /* for a lower quartile that can leave out a stall */
    RUN_BLOCKS = 10
};

/* Each is for the whole run. Times are nanoseconds over all threads, and a span's counts as self time. */
typedef enum run_figure {
    FIGURE_CALLS,
    FIGURE_TOTAL,
    FIGURE_SELF,
    FIGURE_COVERED,
    FIGURE_MEDIAN,  /* of the whole calls, or NaN */
    FIGURE_LONGEST, /* the most self time in one call */

    FIGURE_FRAME_CALLS,
    FIGURE_FRAMES,      /* that have the name, if they are all or at least LEAST_FRAMES */
    FIGURE_USUAL_SELF,  /* that many times its lower quartile in them */
    FIGURE_USUAL_TOTAL, /* likewise */
    FIGURE_SCATTER,     /* likewise, that quartile less the 5th percentile */
    FIGURE_FASTEST,     /* likewise, the least */

    FIGURE_SPIKES,       /* the time lost in those that it caused */
    FIGURE_ONCE,         /* its self time before and after the whole frames, or in too few of them */
    FIGURE_LONGEST_RARE, /* the largest piece of those two */
    FIGURE_PEAK, /* the greatest lower quartile of its total in a block of the frames, for one frame */
    FIGURE_COUNT
} run_figure;

typedef struct name_figures {
    double of[FIGURE_COUNT];
} name_figures;

typedef struct run_costs {
    uint64_t frame_count; /* of the whole ones, on the thread that has most */
    name_figures *names;  /* by number; the caller frees them */
    size_t count;
    double spike_time; /* of all names */
} run_costs;

/* Both have taken the whole run, and `frames` is finished. Frames with numbered names count as one name,
 * their pattern, which is added to the table. */
run_costs run_costs_of(statistics *stats, frame_analysis *frames);

/* comparison.c: a name's cost against the noise. */

/* The runs of both sides share one table of names. */
typedef struct compared_side {
    run_costs *runs;
    size_t count;
} compared_side;

/* site_match.c */

bool has_calls(const compared_side *side, uint32_t name);

/* For --by-site. Gives each name the one in the base to compare it with: itself, its site
 * before that moved, or NO_NAME for a site that has moved away. The caller frees the array. */
uint32_t *match_sites(const compared_side *base, const compared_side *next, const name_table *names);

typedef struct comparison_limits {
    double threshold_percent;
    double least_share_percent; /* of all the base's costs, that a name must gain to matter */
    const frame_rule *rule;     /* says what is a wait */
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
    VERDICT_REMOVED,
    VERDICT_SPIKES, /* its usual cost is no worse, but its rare cost is */
    VERDICT_WAIT
} verdict;

typedef struct side_figures {
    double of[FIGURE_LONGEST + 1];                 /* the medians of the runs' */
    double cost, calls, covered, scatter, fastest; /* for each frame, or for the run */
    double least_cost, most_cost; /* without the outermost quarter of the runs on each side */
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
    double common_growth; /* the median name's, as a fraction; 0 if there are too few to say */
} comparison;

comparison compare_sides(const compared_side *base, const compared_side *next, const name_table *names,
                         const comparison_limits *limits);

#endif
