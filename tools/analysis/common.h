/* Small things that every analysis needs. */
#ifndef TOOLS_ANALYSIS_COMMON_H
#define TOOLS_ANALYSIS_COMMON_H

#include "tools/base/memory.h"

#include <stdint.h>

/* Counts the loss, and returns UINT64_MAX. */
__attribute__((cold)) uint64_t overflowed_sum(void);

/* Sums of nanoseconds stop at 584 years, in place of wrapping round. */
static inline void add_to(uint64_t *sum, uint64_t amount)
{
    uint64_t result;
    *sum = __builtin_add_overflow(*sum, amount, &result) ? overflowed_sum() : result;
}

static inline double percent_of(uint64_t part, uint64_t whole)
{
    return whole > 0 ? 100 * ((double)part / (double)whole) : 0;
}

#endif
