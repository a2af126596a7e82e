/* Values over time, in bounded memory. When there are too many, neighbours in time merge into one point
 * that keeps their extremes, so that no spike is lost. Values may come in any order. */
#ifndef TOOLS_REPORT_SERIES_H
#define TOOLS_REPORT_SERIES_H

#include <stddef.h>
#include <stdint.h>

typedef struct series_point {
    uint64_t count;
    double min, max;

    /* Of the greatest value. */
    uint64_t time;
    uint64_t number;
    unsigned thread;
} series_point;

/* Zero it, and set the limit. Free `points` afterwards. */
typedef struct series {
    size_t limit;
    series_point *points;
    size_t count;

    /* Private. */
    size_t capacity;
    unsigned shift; /* times that agree above this many bits share a point */
} series;

void series_add(series *values, series_point point);

/* Puts the points in order of time. */
void series_finish(series *values);

#endif
