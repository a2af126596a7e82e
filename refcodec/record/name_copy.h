/* Copies and checks names in words, with no branch on any size from 8 to 32 bytes. */
#ifndef TPROF_NAME_COPY_H
#define TPROF_NAME_COPY_H

#include "encode_steps.h"

#include <tprof/internal/compiler.h>

#define TPROF_NAME_STRIDE 32

TPROF_INLINE size_t tprof_at_most(size_t offset, size_t last)
{
    return offset < last ? offset : last;
}

/* Has a bit of TPROF_MARKS exactly when the word holds a zero byte. */
TPROF_INLINE uint64_t tprof_zero_bytes(uint64_t word)
{
    return (word - (TPROF_MARKS >> 7)) & ~word;
}

TPROF_LARGE_STEP uint64_t tprof_pass_word(uint8_t *to, const uint8_t *from, size_t offset, bool copies)
{
    uint64_t word = tprof_load_word(from + offset);
    if (copies)
        tprof_store_word(to + offset, word);
    return tprof_zero_bytes(word);
}

TPROF_LARGE_STEP uint64_t tprof_pass_half(uint8_t *to, const uint8_t *from, size_t offset, bool copies)
{
    typedef struct {
        uint8_t bytes[4];
    } half;
    union {
        half bytes;
        uint32_t number;
    } passed = {*(const half *)(from + offset)};
    if (copies)
        *(half *)(to + offset) = passed.bytes;
    return passed.number;
}

/* 8 to 32 bytes from `first`, as four words that may overlap. */
TPROF_LARGE_STEP uint64_t tprof_pass_stride(uint8_t *to, const uint8_t *from, size_t first, size_t size,
                                            bool copies)
{
    size_t last = first + size - 8, inward = size / 16 * 8;
    uint64_t zeros = tprof_pass_word(to, from, first, copies);
    zeros |= tprof_pass_word(to, from, first + inward, copies);
    zeros |= tprof_pass_word(to, from, last - inward, copies);
    return zeros | tprof_pass_word(to, from, last, copies);
}

/* Goes over a name of 1 byte or more, and returns whether it is free of NUL. */
TPROF_LARGE_STEP bool tprof_pass_name(uint8_t *to, const uint8_t *from, size_t size, bool copies)
{
    if (TPROF_LIKELY(size - 8 <= TPROF_NAME_STRIDE - 8))
        return !(tprof_pass_stride(to, from, 0, size, copies) & TPROF_MARKS);
    if (size < 4) {
        uint8_t first = from[0], middle = from[size / 2], last = from[size - 1];
        if (copies)
            to[0] = first, to[size / 2] = middle, to[size - 1] = last;
        return first && middle && last;
    }
    if (size < 8) {
        uint64_t first = tprof_pass_half(to, from, 0, copies);
        return !(tprof_zero_bytes(first | tprof_pass_half(to, from, size - 4, copies) << 32) & TPROF_MARKS);
    }
    uint64_t zeros = 0;
    for (size_t offset = 0; offset < size; offset += TPROF_NAME_STRIDE) {
        size_t first = tprof_at_most(offset, size - TPROF_NAME_STRIDE);
        zeros |= tprof_pass_stride(to, from, first, TPROF_NAME_STRIDE, copies);
    }
    return !(zeros & TPROF_MARKS);
}

TPROF_INLINE void tprof_copy_name(void *to, const void *from, size_t size)
{
    tprof_pass_name(to, from, size, true);
}

TPROF_INLINE bool tprof_is_sound_name(const void *name, size_t size)
{
    return name && size - 1 < TPROF_MAX_NAME && tprof_pass_name(NULL, name, size, false);
}

#endif
