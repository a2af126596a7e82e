#include "common.h"
#include "tools/base/message.h"

#include <math.h>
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

static int by_value(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}

double median_of(double *values, size_t count)
{
    size_t known = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            values[known++] = values[i];
    SORT(values, known, by_value);
    return known > 0 ? (values[(known - 1) / 2] + values[known / 2]) / 2 : NAN;
}

uint64_t overflowed_sum(void)
{
    count_loss("additions to sums that had stopped at 2^64 - 1", 1);
    return UINT64_MAX;
}
