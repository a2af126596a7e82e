/* Where the time of some frames went, by path of names.
 *
 * A frame's busy time is shared out once. Its slack is left out, and a wait's time goes to the work on other
 * threads that ended the wait. That work stands beside the wait, on the same path as if the frame's thread
 * had done it, so it does not matter which thread took a job.
 *
 * Many programs give their waits no zone. So a long stretch of any zone's own time is followed too, if it is
 * plain that another thread's work ended it. */
#ifndef TOOLS_ANALYSIS_FRAMES_FRAME_PATHS_H
#define TOOLS_ANALYSIS_FRAMES_FRAME_PATHS_H

#include "frame.h"
#include "tools/analysis/pairs.h"

/* Two sets of frames can be held side by side. */
typedef enum path_side { NOW, TYPICAL, SIDES } path_side;

enum { ROOT_PATH = 0 };
#define NO_PATH UINT32_MAX

typedef struct path_node {
    uint32_t name, parent; /* the root's are NO_NAME and NO_PATH */
    call_costs of[SIDES];
    uint32_t most_grown; /* child, once a culprit has been sought; else NO_PATH */

    /* Private. */
    uint32_t pair;
} path_node;

/* Zero it, and set the first group. */
typedef struct frame_paths {
    zone_log *log;
    const bool *is_wait;      /* by name + 1 */
    const frame_track *apart; /* if not NULL, no wait is for a thread that has frames in these */
    bool counts_spans;

    path_node *nodes; /* each after its parent */
    size_t count;
    uint64_t elsewhere[SIDES]; /* the time that went to other threads */

    /* Private. */
    pair_table pairs;
    uint32_t *places; /* by pair; left over from before unless the node there has the pair */
    size_t capacity, place_count, place_capacity;
    struct open_call *calls;
    size_t depth, call_capacity;
} frame_paths;

/* Leaves only the root. */
void paths_clear(frame_paths *paths);

void paths_add_frame(frame_paths *paths, path_side side, const frame *one, uint32_t pacing_wait);

/* Adds one thread's calls to NOW as they are, waits too. */
void paths_add_window(frame_paths *paths, unsigned thread, const log_window *window);

/* Finds the totals. */
void paths_sum(frame_paths *paths);

/* Appends a node for each name, with what all its paths cost in NOW. Returns the first. */
path_node *paths_pool_by_name(frame_paths *paths);

void paths_free(frame_paths *paths);

/* Whether it is plain that another thread's work ended a stretch of the thread's time: it filled most of the
 * stretch, and stopped just before its end. Work called `own_name` is a share of the same task, and no cause.
 */
bool is_ended_by_work(frame_paths *paths, unsigned thread, uint64_t start, uint64_t end, uint32_t own_name);

#endif
