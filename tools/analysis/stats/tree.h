/* Zones merged by their path of names from the top level.
 *
 *     path_tree tree = {.names = &names, .merges_threads = false};
 *     ... tree_take(&tree, thread->index, events, count) for each batch of VIEW_ANALYSIS ...
 *     tree_finish(&tree, 0);
 *     for (const tree_node *node = tree_first(&tree); node != NULL; node = tree_next(&tree, node))
 *         ... a root if node->level is 0, or else name_of(tree.names, node->name) ...
 *     tree_free(&tree);
 *
 * Times are in nanoseconds. */
#ifndef TOOLS_ANALYSIS_STATS_TREE_H
#define TOOLS_ANALYSIS_STATS_TREE_H

#include "tools/analysis/common.h"
#include "tools/analysis/pairs.h"
#include "tools/capture/zone_stack.h"

#define NO_NODE UINT32_MAX
#define OTHER_THREADS UINT32_MAX

/* A root stands for a thread, or for all of them. Its total is that of its children, and it has no calls. */
typedef struct tree_node {
    uint64_t calls, total, self, max;
    uint64_t cut_total;
    uint32_t cut_calls; /* unfinished or clipped; they count as far as they go, but not in the mean */
    uint32_t name;      /* a root has its thread's index here, or 0 if threads are merged */
    uint32_t level;
    uint32_t parent; /* an index in `nodes`, lower than this node's own; NO_NODE for a root */

    /* Set by tree_finish. */
    uint32_t first_child, next_sibling;
} tree_node;

/* Of the whole calls, rounded down; 0 if there are none. */
static inline uint64_t tree_mean(const tree_node *node)
{
    return node->calls > node->cut_calls ? (node->total - node->cut_total) / (node->calls - node->cut_calls)
                                         : 0;
}

/* Zero it, and set the first group. */
typedef struct path_tree {
    name_table *names; /* the capture's */
    bool merges_threads;
    size_t root_limit; /* if not 0, once so many have zones, those numbered as high share OTHER_THREADS */
    size_t node_limit; /* if not 0, the shortest paths are forgotten whenever there are this many */

    tree_node *nodes; /* all, hidden or not */
    size_t node_count;
    size_t other_thread_count;
    bool has_forgotten;
    uint64_t forgotten_total; /* the most that any node's total lacks for that */

    /* Set by tree_finish. */
    size_t hidden_count;

    /* Private. */
    uint32_t first_root;
    size_t node_capacity;
    pair_table paths;
    struct tree_thread *threads;
    size_t thread_count, thread_capacity, zoned_thread_count;
} path_tree;

void tree_take(path_tree *tree, unsigned thread, const capture_event *events, size_t count);

/* The total of the top-level zones, before tree_finish too. */
uint64_t tree_total(const path_tree *tree);

/* A total that at most `most` nodes reach. It is within a thirtieth of the least such. */
uint64_t tree_threshold(const path_tree *tree, size_t most);

/* Links the nodes whose total is at least `least_total`, and hides the others. Roots are ordered by thread,
 * and children by falling total and then by name. It may be called again with another threshold. */
void tree_finish(path_tree *tree, uint64_t least_total);

/* The same, in no order. */
void tree_link(path_tree *tree, uint64_t least_total);

/* Visit each linked node, parents before their children, and end with NULL. */
const tree_node *tree_first(const path_tree *tree);
const tree_node *tree_next(const path_tree *tree, const tree_node *node);

void tree_free(path_tree *tree);

#endif
