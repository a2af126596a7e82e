#include "series.h"

#include "tools/analysis/common.h"

#include <stdbool.h>
#include <stdlib.h>

static bool share_point(const series *values, const series_point *left, const series_point *right)
{
    return values->shift > 0 && left->time >> values->shift == right->time >> values->shift;
}

static void merge(series_point *into, const series_point *other)
{
    series_point merged = other->max > into->max ? *other : *into;
    merged.count = into->count + other->count;
    merged.min = other->min < into->min ? other->min : into->min;
    *into = merged;
}

static int by_time(const void *left, const void *right)
{
    const series_point *a = left, *b = right;
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->thread, b->thread);
}

static void merge_neighbours(series *values)
{
    size_t kept = 0;
    for (size_t i = 0; i < values->count; i++) {
        if (kept > 0 && share_point(values, &values->points[kept - 1], &values->points[i]))
            merge(&values->points[kept - 1], &values->points[i]);
        else
            values->points[kept++] = values->points[i];
    }
    values->count = kept;
}

void series_finish(series *values)
{
    if (values->count > 1)
        qsort(values->points, values->count, sizeof *values->points, by_time);
    merge_neighbours(values);
}

void series_add(series *values, series_point point)
{
    if (values->count > 0 && share_point(values, &values->points[values->count - 1], &point)) {
        merge(&values->points[values->count - 1], &point);
        return;
    }
    if (values->count == values->limit) {
        series_finish(values);
        while (values->count > values->limit / 4 * 3) {
            values->shift++;
            merge_neighbours(values);
        }
    }
    RESERVE(values->points, values->capacity, values->count + 1);
    values->points[values->count++] = point;
}
