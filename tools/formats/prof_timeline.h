/* Turns one thread of an easy_profiler file, whose records stand in the order they ended, into events in
 * the order of time. A zeroed timeline is empty. */
#ifndef TOOLS_FORMATS_PROF_TIMELINE_H
#define TOOLS_FORMATS_PROF_TIMELINE_H

#include "tools/base/memory.h"
#include "tools/base/names.h"
#include "tools/capture/source.h"

/* Of a thread's records, and of a file's names. */
#define PROF_MAX_COUNT ((1U << 30) - 1)

typedef enum prof_kind { PROF_EVENT, PROF_BLOCK, PROF_VALUE, PROF_WAIT } prof_kind;

typedef struct prof_node {
    uint64_t begin;
    union {
        uint64_t end;      /* of a block */
        uint64_t duration; /* of a wait, which ends at `begin` */
        uint64_t value_at; /* in `values` */
    };
    unsigned name : 30;
    unsigned kind : 2;

    /* A parent's first child. For a leaf, the outermost node that starts with it, which may be itself. So
     * the links from a leaf lead down through all the zones that open there, and back to the leaf. */
    uint32_t link;
} prof_node;

typedef struct prof_timeline {
    prof_node *nodes;
    size_t node_count, node_capacity;

    /* The trees that have no parent yet, each by its first leaf; and where the last one ends. */
    uint32_t *trees;
    size_t tree_count, tree_capacity;
    uint64_t last_end;

    /* Instants that have no place in the trees, and are merged in by time. */
    prof_node *loose;
    size_t loose_count, loose_capacity;

    output values;
} prof_timeline;

/* The node adopts the trees that it covers, by easy_profiler's rule. */
static inline void prof_add_node(prof_timeline *line, prof_node node, uint64_t end)
{
    RESERVE(line->nodes, line->node_capacity, line->node_count + 1);
    RESERVE(line->trees, line->tree_capacity, line->tree_count + 1);
    prof_node *nodes = line->nodes;
    uint32_t *trees = line->trees;
    uint32_t index = (uint32_t)line->node_count++;
    if (node.begin < line->last_end) {
        size_t count = line->tree_count;
        while (count > 1 && nodes[nodes[trees[count - 2]].link].begin >= node.begin)
            count--;
        line->tree_count = count;
        node.link = nodes[trees[count - 1]].link;
        nodes[trees[count - 1]].link = index;
    } else {
        node.link = index;
        trees[line->tree_count++] = index;
    }
    nodes[index] = node;
    line->last_end = end;
}

void prof_add_instant(prof_timeline *line, prof_node node);
void prof_add_loose(prof_timeline *line, prof_node node);

/* Sends the thread's events and empties the timeline. The thread's name comes first, at the time of its
 * first event or else at `start`. */
void prof_send_timeline(prof_timeline *line, source *from, capture_thread *thread, const name_table *names,
                        name_text thread_name, uint64_t start);

void prof_free_timeline(prof_timeline *line);

#endif
