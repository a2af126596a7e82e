/* Percentiles in bounded memory. The first few values are kept as they are, so that a name seen once costs
 * next to nothing. After that, values are counted in buckets that split each power of two evenly. */
#ifndef TOOLS_ANALYSIS_HISTOGRAM_H
#define TOOLS_ANALYSIS_HISTOGRAM_H

#include <stdbool.h>
#include <stdint.h>

/* Percentiles are exact up to so many values, and beyond that are off by less than 1 part in 2^BITS. */
enum { COARSE_EXACT_COUNT = 128, COARSE_BITS = 6, FINE_EXACT_COUNT = 4096, FINE_BITS = 8 };

/* A zeroed one is empty. */
typedef struct histogram {
    uint64_t count;

    /* Private. */
    union {
        uint64_t only; /* while the count is 1 */
        uint64_t *kept;
        uint64_t *counts; /* by bucket, from the first */
    };
    uint16_t first, width; /* of the buckets; no width while values are kept */
    uint8_t bits;
    bool is_sorted;
} histogram;

void histogram_add_slowly(histogram *values, uint64_t sample, unsigned bits);

static inline unsigned histogram_bucket(uint64_t sample, unsigned bits)
{
    unsigned shift = (63 ^ (unsigned)__builtin_clzll(sample | 1U << bits)) - bits;
    return (shift << bits) + (unsigned)(sample >> shift);
}

/* Returns false, having done nothing, where that would take a call. */
static inline bool histogram_try_add(histogram *values, uint64_t sample, unsigned bits)
{
    unsigned cell = histogram_bucket(sample, bits) - values->first;
    if (__builtin_expect(cell >= values->width, 0))
        return false;
    values->counts[cell]++;
    values->count++;
    return true;
}

/* `bits` is COARSE_BITS or FINE_BITS, and the same each time. */
static inline void histogram_add(histogram *values, uint64_t sample, unsigned bits)
{
    if (!histogram_try_add(values, sample, bits)) {
        histogram_add_slowly(values, sample, bits);
        values->count++;
    }
}

/* Adds all the values of `other`, which has the same bits, and leaves that empty. */
void histogram_merge(histogram *values, histogram *other);

/* The least rank that has `percent` of `count` values at or below it. */
static inline uint64_t percentile_rank(uint64_t count, unsigned percent)
{
    uint64_t rank = (count * percent + 99) / 100;
    return rank > 0 ? rank : 1;
}

/* Kept between two known bounds of the values. 0 if there are no values. */
uint64_t histogram_percentile(histogram *values, unsigned percent, uint64_t least, uint64_t most);

/* Leaves it empty. */
void histogram_free(histogram *values);

#endif
