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

TPROF_INLINE uint64_t tprof_load_half(const uint8_t *at)
{
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

/* 1 to 7 bytes, and zeros above them. */
TPROF_INLINE uint64_t tprof_load_short(const uint8_t *at, size_t size)
{
    if (size >= 4)
        return tprof_load_half(at) | tprof_load_half(at + size - 4) << 8 * (size - 4);
    return at[0] | (uint32_t)at[size / 2] << 8 * (size / 2) | (uint32_t)at[size - 1] << 8 * (size - 1);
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

/* Four words from `first`, of which any that would pass `last` is the one at `last` again. */
TPROF_LARGE_STEP uint64_t tprof_pass_stride(uint8_t *to, const uint8_t *from, size_t first, size_t last,
                                            bool copies)
{
    uint64_t zeros = tprof_pass_word(to, from, first, copies);
    zeros |= tprof_pass_word(to, from, tprof_at_most(first + 8, last), copies);
    zeros |= tprof_pass_word(to, from, tprof_at_most(first + 16, last), copies);
    return zeros | tprof_pass_word(to, from, last, copies);
}

/* Goes over a name of 1 byte or more, and returns whether it is free of NUL. */
TPROF_LARGE_STEP bool tprof_pass_name(uint8_t *to, const uint8_t *from, size_t size, bool copies)
{
    if (TPROF_LIKELY(size - 8 <= TPROF_NAME_STRIDE - 8))
        return !(tprof_pass_stride(to, from, 0, size - 8, copies) & TPROF_MARKS);
    if (size < 8) {
        uint64_t word = tprof_load_short(from, size);
        if (copies)
            tprof_store_word(to, word);
        return !(tprof_zero_bytes(word) & TPROF_MARKS >> (64 - 8 * size));
    }
    uint64_t zeros = 0;
    for (size_t offset = 0; offset < size; offset += TPROF_NAME_STRIDE) {
        size_t first = tprof_at_most(offset, size - TPROF_NAME_STRIDE);
        zeros |= tprof_pass_stride(to, from, first, first + TPROF_NAME_STRIDE - 8, copies);
    }
    return !(zeros & TPROF_MARKS);
}

/* A name of under 8 bytes is filled up to that with zeros. */
TPROF_INLINE void tprof_copy_name(void *to, const void *from, size_t size)
{
    tprof_pass_name(to, from, size, true);
}

TPROF_INLINE bool tprof_is_sound_name(const void *name, size_t size)
{
    return name && size - 1 < TPROF_MAX_NAME && tprof_pass_name(NULL, name, size, false);
}

#endif
