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

/* With the low byte, a bucket counts to 2^40: several terabytes of one zone. */
static uint32_t *high_parts(const histogram *values)
{
    return (uint32_t *)(void *)(values->low_bytes + values->width);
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
    values->low_bytes = allocate(values->width, sizeof(uint8_t) + sizeof(uint32_t));
    if (old.width > 0) {
        memcpy(values->low_bytes + (old.first - first), old.low_bytes, old.width);
        memcpy(high_parts(values) + (old.first - first), high_parts(&old), old.width * sizeof(uint32_t));
        free(old.low_bytes);
    }
}

static void count_value(histogram *values, uint64_t sample)
{
    unsigned bucket = histogram_bucket(sample, values->bits);
    if (bucket - values->first >= values->width)
        widen(values, bucket);
    if (++values->low_bytes[bucket - values->first] == 0)
        high_parts(values)[bucket - values->first]++;
}

static uint64_t count_in(const histogram *values, unsigned cell)
{
    return (uint64_t)high_parts(values)[cell] << 8 | values->low_bytes[cell];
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
            count_value(values, kept[i]);
        free(kept);
    }
    count_value(values, sample);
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
        unsigned bucket = other->first + cell;
        if (bucket - values->first >= values->width)
            widen(values, bucket);
        uint64_t sum = count_in(values, bucket - values->first) + count_in(other, cell);
        values->low_bytes[bucket - values->first] = (uint8_t)sum;
        high_parts(values)[bucket - values->first] = (uint32_t)(sum >> 8);
        values->count += count_in(other, cell);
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
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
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
    for (; count_in(values, cell) < rank; cell++)
        rank -= count_in(values, cell);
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
