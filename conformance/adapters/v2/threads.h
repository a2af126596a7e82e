/* What version 2's reading and writing modes both keep: something for each thread, and its restating. */
#ifndef CONFORMANCE_ADAPTERS_V2_THREADS_H
#define CONFORMANCE_ADAPTERS_V2_THREADS_H

#include "conformance/adapters/mode_result.h"

#include <search.h>
#include <tprof/encoder2.h>

/* In a scrambled order, as some systems' trees are not balanced. */
static inline int compare_thread_numbers(const void *one, const void *other)
{
    uint32_t left = *(const uint32_t *)one * 2654435761U, right = *(const uint32_t *)other * 2654435761U;
    return (left > right) - (left < right);
}

/* Returns the thread's state in a tree of <search.h>: `size` bytes that start with its number, and are
 * otherwise zero at first. */
static inline void *state_of_thread(void **tree, uint32_t number, size_t size)
{
    void **found = tfind(&number, tree, compare_thread_numbers);
    if (found != NULL)
        return *found;
    uint32_t *added = must_allocate(1, size);
    *added = number;
    must_have(tsearch(added, tree, compare_thread_numbers));
    return added;
}

static inline void free_tree(void *tree, int (*compare)(const void *, const void *), void (*release)(void *))
{
    while (tree != NULL) {
        void *item = *(void **)tree;
        tdelete(item, &tree, compare);
        release(item);
    }
}

/* Makes room for one more zone to start. */
static inline void grow_restating(tprof2_restating *restating)
{
    if (restating->depth == restating->capacity && restating->depth < TPROF2_MAX_RESTATED) {
        restating->capacity = 2 * restating->capacity + 1;
        restating->zones =
            must_have(realloc(restating->zones, restating->capacity * sizeof *restating->zones));
    }
}

#endif
