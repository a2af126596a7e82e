#include "calls.h"

#include <stdlib.h>

/* One level of the path to the node being visited. */
typedef struct path_step {
    uint32_t name, edge;
    uint32_t outer_level; /* the nearest above with the same name, or 0 */
} path_step;

call_edge *tree_edges(path_tree *tree, size_t *count)
{
    call_edge *edges = allocate(tree->node_count + 1, sizeof *edges);
    path_step *path = allocate(tree->node_count + 1, sizeof *path);
    uint32_t *innermost_level = allocate(tree->names->count + 1, sizeof *innermost_level); /* by name */
    uint32_t depth = 0;
    pair_table ids = {0};
    path[0].name = NO_NAME;
    tree_link(tree, 0);
    for (const tree_node *node = tree_first(tree); node != NULL; node = tree_next(tree, node)) {
        if (node->level == 0)
            continue;
        for (; depth >= node->level; depth--)
            innermost_level[path[depth].name] = path[depth].outer_level;
        uint32_t caller = path[depth].name, outer_level = innermost_level[node->name];
        uint32_t id = pair_id(&ids, caller, node->name);
        path[++depth] = (path_step){node->name, id, outer_level};
        innermost_level[node->name] = depth;

        call_edge *edge = &edges[id];
        edge->caller = caller;
        edge->callee = node->name;
        edge->calls += node->calls;
        add_to(&edge->of_caller, node->total);
        if (outer_level == 0)
            add_to(&edge->of_callee, node->total);
        else /* this call's own callees take over from the one that led to it */
            edges[path[outer_level + 1].edge].of_caller -= node->total;
    }
    *count = ids.all.count;
    pair_table_free(&ids);
    free(innermost_level);
    free(path);
    return edges;
}
