/* Who calls whom: a tree's paths, merged by their last two names.
 *
 * Recursion counts once. Each moment inside a name goes to one caller, that of the name's outermost call, and
 * to one callee, that of its innermost call, unless it is self time. So a name's time is the sum of its
 * callers', and also the sum of its callees' and its self time. */
#ifndef TOOLS_ANALYSIS_STATS_CALLS_H
#define TOOLS_ANALYSIS_STATS_CALLS_H

#include "tree.h"

typedef struct call_edge {
    uint32_t caller; /* NO_NAME at the top level */
    uint32_t callee;
    uint64_t calls;
    uint64_t of_callee, of_caller; /* how much of each one's time it accounts for, in nanoseconds */
} call_edge;

/* Over all threads, in no order. It undoes tree_finish. The caller frees the array. */
call_edge *tree_edges(path_tree *tree, size_t *count);

#endif
