#include "histogram.h"

#include "tools/base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_ROOM = 4 };

static void keep_value(histogram *values, uint64_t sample)
{
    size_t count = (size_t)values->count;
    if (count == 0) {
        values->only = sample;
        return;
    }
    if (count == 1) {
        uint64_t first = values->only;
        values->kept = allocate(FIRST_ROOM, sizeof sample);
        values->kept[0] = first;
    } else if (count >= FIRST_ROOM && (count & (count - 1)) == 0) {
        values->kept = allocated(reallocarray(values->kept, 2 * count, sizeof sample));
    }
    values->kept[count] = sample;
    values->is_sorted = false;
}

/* By whole powers of two, so that it happens at most 64 times. */
static void widen(histogram *values, unsigned bucket)
{
    const histogram old = *values;
    unsigned first = bucket >> values->bits << values->bits;
    unsigned end = first + (1U << values->bits);
    if (old.width > 0 && bucket < old.first)
        end = old.first + old.width;
    else if (old.width > 0)
        first = old.first;
    values->first = (uint16_t)first;
    values->width = (uint16_t)(end - first);
    values->counts = allocate(values->width, sizeof *values->counts);
    if (old.width > 0) {
        memcpy(values->counts + (old.first - first), old.counts, old.width * sizeof *old.counts);
        free(old.counts);
    }
}

static void count_in_bucket(histogram *values, unsigned bucket, uint64_t count)
{
    if (bucket - values->first >= values->width)
        widen(values, bucket);
    values->counts[bucket - values->first] += count;
}

void histogram_add_slowly(histogram *values, uint64_t sample, unsigned bits)
{
    values->bits = (uint8_t)bits;
    if (values->count < (bits == FINE_BITS ? FINE_EXACT_COUNT : COARSE_EXACT_COUNT)) {
        keep_value(values, sample);
        return;
    }
    if (values->width == 0) {
        uint64_t *kept = values->kept;
        for (size_t i = 0; i < values->count; i++)
            count_in_bucket(values, histogram_bucket(kept[i], bits), 1);
        free(kept);
    }
    count_in_bucket(values, histogram_bucket(sample, bits), 1);
}

void histogram_merge(histogram *values, histogram *other)
{
    if (other->count > values->count) {
        histogram larger = *other;
        *other = *values;
        *values = larger;
    }
    for (size_t i = 0; other->width == 0 && i < other->count; i++)
        histogram_add(values, other->count == 1 ? other->only : other->kept[i], other->bits);
    for (unsigned cell = 0; cell < other->width; cell++) {
        count_in_bucket(values, other->first + cell, other->counts[cell]);
        values->count += other->counts[cell];
    }
    histogram_free(other);
}

/* The roundest number in the bucket, which makes the short durations of a coarse clock exact. */
static uint64_t middle_of(unsigned bucket, unsigned bits)
{
    unsigned shift = bucket >> bits > 0 ? (bucket >> bits) - 1 : 0;
    uint64_t middle = ((uint64_t)(bucket - (shift << bits)) << shift) + ((uint64_t)1 << shift) / 2;
    uint64_t roundest = middle;
    for (uint64_t step = 10; step <= middle && step <= UINT64_MAX / 10; step *= 10) {
        uint64_t rounded = (middle + step / 2) / step * step;
        roundest = histogram_bucket(rounded, bits) == bucket ? rounded : roundest;
    }
    return roundest;
}

static int by_value(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* Rank 1 is the least value and `count` the greatest. */
static uint64_t histogram_at_rank(histogram *values, uint64_t rank)
{
    if (values->count == 1)
        return values->only;
    if (values->width == 0) {
        if (!values->is_sorted)
            qsort(values->kept, (size_t)values->count, sizeof *values->kept, by_value);
        values->is_sorted = true;
        return values->kept[rank - 1];
    }
    unsigned cell = 0;
    for (; values->counts[cell] < rank; cell++)
        rank -= values->counts[cell];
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
    if (values->count > 1)
        free(values->kept);
    *values = (histogram){0};
}
