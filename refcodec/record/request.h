/* A request: one call to the recorder, with its raw counter reading and a copy of its name.
 *
 * Reading the counter takes the CPU a while, and work that does not need the result runs meanwhile. So
 * a call only stores its request, and the next call encodes it while its own reading is under way. */
#ifndef TPROF_REQUEST_H
#define TPROF_REQUEST_H

#include "time_scale.h"

#include <tprof/internal/encode_steps.h>

/* A session's writer looks at a recorder while its thread runs. A target with no 64-bit atomics and
 * no operating system has no session, and stores plainly. */
#if defined(__GCC_ATOMIC_LLONG_LOCK_FREE) && (__GCC_ATOMIC_LLONG_LOCK_FREE == 2 || defined(__unix__))
#define TPROF_PUBLISH(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELEASE)
#else
#define TPROF_PUBLISH(field, value) ((field) = (value))
#endif

/* A large step is copied into each recording call, unless the build is for size. */
#ifdef __OPTIMIZE_SIZE__
#define TPROF_LARGE_STEP static inline
#else
#define TPROF_LARGE_STEP TPROF_INLINE
#endif

/* The lowest byte of `what`. The name's size follows it, then a variable's type. The variable's bits are
 * the top half. */
enum {
    TPROF_ASK_BEGIN = TPROF_ZONE_START,
    TPROF_ASK_END = TPROF_ZONE_END,
    TPROF_ASK_VARIABLE = TPROF_VARIABLE,
    TPROF_ASK_CHECKPOINT = TPROF_CHECKPOINT,
    TPROF_ASK_NEXT = TPROF_ZONE_END | 1 << TPROF_ID_BITS,
    TPROF_ASK_INSTANT = TPROF_ZONE_START | 1 << TPROF_ID_BITS
};

/* The most that encoding a request stores. */
#define TPROF_REQUEST_ROOM (TPROF_CHECKPOINT_SIZE + TPROF_MAX_REQUEST_SIZE + TPROF_WRITE_SLACK)

/* A name is kept in words of 8 bytes and blocks of four words. The last word, or block, overlaps the one
 * before it and is repeated as needed, so that no size from 8 to 32 takes a branch of its own. */
#define TPROF_NAME_BLOCK 32

TPROF_INLINE size_t tprof_internal_at_most(size_t offset, size_t last)
{
    return offset < last ? offset : last;
}

TPROF_INLINE uint64_t tprof_internal_load_half(const uint8_t *at)
{
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

/* 1 to 7 bytes, and zeros above them. */
TPROF_INLINE uint64_t tprof_internal_load_short(const uint8_t *at, size_t size)
{
    if (size >= 4)
        return tprof_internal_load_half(at) | tprof_internal_load_half(at + size - 4) << 8 * (size - 4);
    return at[0] | (uint32_t)at[size / 2] << 8 * (size / 2) | (uint32_t)at[size - 1] << 8 * (size - 1);
}

/* Has a bit of TPROF_MARKS exactly when the word holds a zero byte. */
TPROF_INLINE uint64_t tprof_internal_zero_bytes(uint64_t word)
{
    return (word - (TPROF_MARKS >> 7)) & ~word;
}

TPROF_LARGE_STEP uint64_t tprof_internal_keep_word(tprof_shared_word *kept, const uint8_t *at)
{
    uint64_t word = tprof_load_word(at);
    TPROF_PUBLISH(*kept, word);
    return tprof_internal_zero_bytes(word);
}

/* `last` is the offset of the block's last word. */
TPROF_INLINE uint64_t tprof_internal_keep_block(tprof_shared_word *kept, const uint8_t *at, size_t last)
{
    uint64_t zeros = tprof_internal_keep_word(&kept[0], at);
    zeros |= tprof_internal_keep_word(&kept[1], at + tprof_internal_at_most(8, last));
    zeros |= tprof_internal_keep_word(&kept[2], at + tprof_internal_at_most(16, last));
    return zeros | tprof_internal_keep_word(&kept[3], at + last);
}

TPROF_LARGE_STEP void tprof_internal_write_block(uint8_t *at, const tprof_shared_word *kept, size_t last)
{
    tprof_store_word(at, kept[0]);
    tprof_store_word(at + tprof_internal_at_most(8, last), kept[1]);
    tprof_store_word(at + tprof_internal_at_most(16, last), kept[2]);
    tprof_store_word(at + last, kept[3]);
}

/* Copies 1 to 255 bytes, and answers whether they are free of NUL. */
TPROF_LARGE_STEP bool tprof_internal_keep_name(tprof_request *request, const uint8_t *name, size_t size)
{
    if (TPROF_LIKELY(size - 8 <= TPROF_NAME_BLOCK - 8))
        return !(tprof_internal_keep_block(request->name, name, size - 8) & TPROF_MARKS);
    if (size < 8) {
        uint64_t word = tprof_internal_load_short(name, size);
        TPROF_PUBLISH(request->name[0], word);
        return !(tprof_internal_zero_bytes(word) & TPROF_MARKS >> (64 - 8 * size));
    }
    uint64_t zeros = 0;
    for (size_t offset = 0; offset < size; offset += TPROF_NAME_BLOCK)
        zeros |= tprof_internal_keep_block(request->name + offset / 8,
                                           name + tprof_internal_at_most(offset, size - TPROF_NAME_BLOCK),
                                           TPROF_NAME_BLOCK - 8);
    return !(zeros & TPROF_MARKS);
}

TPROF_INLINE uint8_t *tprof_internal_write_kept_name(uint8_t *at, const tprof_request *request, size_t size)
{
    at = tprof_write_name_head(at, size);
    if (TPROF_LIKELY(size - 8 <= TPROF_NAME_BLOCK - 8))
        tprof_internal_write_block(at, request->name, size - 8);
    else if (size < 8)
        tprof_store_word(at, request->name[0]);
    else
        for (size_t offset = 0; offset < size; offset += TPROF_NAME_BLOCK)
            tprof_internal_write_block(at + tprof_internal_at_most(offset, size - TPROF_NAME_BLOCK),
                                       request->name + offset / 8, TPROF_NAME_BLOCK - 8);
    return at + size;
}

/* Encodes the request after an event at `*time`, which it advances. Counts a checkpoint in `*checkpoints`. */
TPROF_LARGE_STEP uint8_t *tprof_internal_write_request(uint8_t *at, const tprof_request *request,
                                                       const tprof_time_scale *scale, uint64_t *time,
                                                       uint64_t *checkpoints)
{
    uint64_t what = request->what, elapsed = request->counter - scale->origin;
    uint64_t previous = *time, now = tprof_internal_scale(scale, elapsed);
    uint8_t ask = (uint8_t)what;
    tprof_event_id id = (tprof_event_id)(ask & ((1 << TPROF_ID_BITS) - 1));
    if (TPROF_LIKELY(now - previous <= TPROF_MAX_SHORT_GAP) && TPROF_LIKELY(elapsed <= scale->max_elapsed) &&
        TPROF_LIKELY(id != TPROF_CHECKPOINT)) {
        *time = now;
        at = tprof_write_short_head(at, id, now - previous);
    } else {
        *time = now = tprof_internal_time_of(scale, request->counter, previous);
        if (now - previous > TPROF_MAX_GAP || id == TPROF_CHECKPOINT) {
            at = tprof_write_checkpoint(at, now);
            ++*checkpoints;
            previous = now;
        }
        if (id == TPROF_CHECKPOINT)
            return at;
        at = tprof_write_head(at, id, now - previous);
    }
    if (ask == TPROF_ASK_END)
        return at;
    if (ask == TPROF_ASK_NEXT)
        at = tprof_write_short_head(at, TPROF_ZONE_START, 0);
    if (TPROF_UNLIKELY(ask == TPROF_ASK_VARIABLE))
        at = tprof_write_value(at, (tprof_type)(uint8_t)(what >> 16), (uint32_t)(what >> 32));
    at = tprof_internal_write_kept_name(at, request, (uint8_t)(what >> 8));
    return TPROF_UNLIKELY(ask == TPROF_ASK_INSTANT) ? tprof_write_short_head(at, TPROF_ZONE_END, 0) : at;
}

#endif
