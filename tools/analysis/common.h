/* What the analyses share. Each of stats/, frames/ and diff/ takes a capture's batches as they are read, and
 * keeps results that the commands and the report print. None prints anything itself. */
#ifndef TOOLS_ANALYSIS_COMMON_H
#define TOOLS_ANALYSIS_COMMON_H

#include "tools/base/memory.h"
#include "tools/capture/event.h"

#include <stdint.h>

/* Counts the loss, and returns UINT64_MAX. */
__attribute__((cold)) uint64_t overflowed_sum(void);

/* Sums of nanoseconds stop at 584 years, in place of wrapping round. */
static inline void add_to(uint64_t *sum, uint64_t amount)
{
    uint64_t result;
    *sum = __builtin_add_overflow(*sum, amount, &result) ? overflowed_sum() : result;
}

static inline uint64_t lesser(uint64_t one, uint64_t other)
{
    return one < other ? one : other;
}

static inline uint64_t greater(uint64_t one, uint64_t other)
{
    return one > other ? one : other;
}

/* By how much the first is greater, if at all. */
static inline uint64_t excess(uint64_t amount, uint64_t limit)
{
    return amount > limit ? amount - limit : 0;
}

static inline double percent_of(uint64_t part, uint64_t whole)
{
    return whole > 0 ? 100 * ((double)part / (double)whole) : 0;
}

/* Of those that are numbers, which it sorts; or NaN. */
double median_of(double *values, size_t count);

/* common.c: the order of most results: by group, then greatest figure first, then by name. Sorting these
 * small records, and not pointers to what they stand for, saves most of the cache misses. */

typedef struct ranked {
    uint32_t group;
    uint32_t index; /* of what it stands for */
    uint64_t figure;
    name_text name;
} ranked;

void sort_ranked(ranked *items, size_t count);

/* variable.c: what the values of one variable came to. */

typedef struct typed_value {
    value number;
    value_type type;
} typed_value;

/* A zeroed one has no values. They may differ in type. */
typedef struct variable_summary {
    uint64_t count;
    typed_value min, max; /* NaN only if every value is */
    typed_value last;     /* by time, and then by the order they were added */
    uint64_t last_time;

    /* Private. */
    double rough_min, rough_max;
} variable_summary;

void variable_add(variable_summary *summary, const capture_event *variable);

/* Adds values that came after those of `summary`. */
void variable_merge(variable_summary *summary, const variable_summary *later);

#endif
