#include "histogram.h"

#include "tools/base/memory.h"

#include <tprof/format.h>

#include <stdlib.h>
#include <string.h>

static void keep_value(histogram *values, uint64_t sample)
{
    size_t count = (size_t)values->count;
    if ((count & (count - 1)) == 0)
        values->cells = allocated(reallocarray(values->cells, count > 0 ? 2 * count : 1, sizeof sample));
    values->cells[count] = sample;
    values->is_sorted = false;
}

/* Widens by whole powers of two, so that it happens at most 64 times. */
static void count_value(histogram *values, uint64_t sample)
{
    unsigned bucket = histogram_bucket(sample, values->bits);
    if (bucket - values->first >= values->width) {
        unsigned first = bucket >> values->bits << values->bits;
        unsigned end = first + (1U << values->bits);
        if (values->width > 0 && bucket < values->first)
            end = values->first + values->width;
        else if (values->width > 0)
            first = values->first;
        uint64_t *cells = allocate(end - first, sizeof *cells);
        if (values->width > 0)
            memcpy(cells + (values->first - first), values->cells, values->width * sizeof *cells);
        free(values->cells);
        values->cells = cells;
        values->first = (uint16_t)first;
        values->width = (uint16_t)(end - first);
    }
    values->cells[bucket - values->first]++;
}

void histogram_add_slowly(histogram *values, uint64_t sample, unsigned bits)
{
    values->bits = (uint8_t)bits;
    if (values->count < (bits == FINE_BITS ? FINE_EXACT_COUNT : COARSE_EXACT_COUNT)) {
        keep_value(values, sample);
        return;
    }
    if (values->width == 0) {
        uint64_t *kept = values->cells;
        values->cells = NULL;
        for (size_t i = 0; i < values->count; i++)
            count_value(values, kept[i]);
        free(kept);
    }
    count_value(values, sample);
}

/* A whole number of ticks where the bucket has one, which makes a stream's short durations exact. */
static uint64_t middle_of(unsigned bucket, unsigned bits)
{
    unsigned shift = bucket >> bits > 0 ? (bucket >> bits) - 1 : 0;
    uint64_t middle = ((uint64_t)(bucket - (shift << bits)) << shift) + ((uint64_t)1 << shift) / 2;
    uint64_t rounded = (middle + TPROF_NS_PER_TICK / 2) / TPROF_NS_PER_TICK * TPROF_NS_PER_TICK;
    return histogram_bucket(rounded, bits) == bucket ? rounded : middle;
}

static int by_value(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

uint64_t histogram_at_rank(histogram *values, uint64_t rank)
{
    if (values->width == 0) {
        if (!values->is_sorted)
            qsort(values->cells, (size_t)values->count, sizeof *values->cells, by_value);
        values->is_sorted = true;
        return values->cells[rank - 1];
    }
    unsigned cell = 0;
    for (; values->cells[cell] < rank; cell++)
        rank -= values->cells[cell];
    return middle_of(values->first + cell, values->bits);
}

uint64_t histogram_percentile(histogram *values, unsigned percent, uint64_t least, uint64_t most)
{
    if (values->count == 0)
        return 0;
    uint64_t sample = histogram_at_rank(values, percentile_rank(values->count, percent));
    return sample < least ? least : sample > most ? most : sample;
}

void histogram_free(histogram *values)
{
    free(values->cells);
    *values = (histogram){0};
}
