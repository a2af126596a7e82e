#include "common.h"
#include "tools/base/message.h"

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
    SORT(items, count, by_rank);
}

uint64_t overflowed_sum(void)
{
    count_loss("additions to sums that had stopped at 2^64 - 1", 1);
    return UINT64_MAX;
}
