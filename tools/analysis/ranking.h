/* The order of most results: by group, then greatest figure first, then by name. Sorting these small records,
 * and not pointers to what they stand for, saves most of the cache misses. */
#ifndef TOOLS_ANALYSIS_RANKING_H
#define TOOLS_ANALYSIS_RANKING_H

#include "tools/base/names.h"

typedef struct ranked {
    uint32_t group;
    uint32_t index; /* of what it stands for */
    uint64_t figure;
    name_text name;
} ranked;

void sort_ranked(ranked *items, size_t count);

/* A walk through many results in this order would wait for memory at each step. */
enum { RANKED_LOOKAHEAD = 8 };

static inline void prefetch_ranked(const ranked *item, const void *array, size_t element_size)
{
    const char *element = (const char *)array + item->index * element_size;
    __builtin_prefetch(element);
    __builtin_prefetch(element + element_size - 1);
    __builtin_prefetch(item->name.bytes);
}

#endif
