#include "ranking.h"

#include "common.h"

#include <stdlib.h>

static int by_rank(const void *left, const void *right)
{
    const ranked *a = left, *b = right;
    if (a->group != b->group)
        return COMPARE(a->group, b->group);
    return a->figure != b->figure ? COMPARE(b->figure, a->figure) : name_compare(a->name, b->name);
}

void sort_ranked(ranked *items, size_t count)
{
    if (count > 1)
        qsort(items, count, sizeof *items, by_rank);
}
