/* A request: one call to the recorder, with its raw counter reading and a copy of its name.
 *
 * Reading the counter takes the CPU a while, and work that does not need the result runs meanwhile. So
 * a call only stores its request, and the next call encodes it while its own reading is under way. */
#ifndef TPROF_REQUEST_H
#define TPROF_REQUEST_H

#include "time_scale.h"

#include <tprof/encode_steps.h>

/* A session's writer looks at a recorder while its thread runs. A target with no 64-bit atomics and
 * no operating system has no session, and stores plainly. */
#if defined(__GCC_ATOMIC_LLONG_LOCK_FREE) && (__GCC_ATOMIC_LLONG_LOCK_FREE == 2 || defined(__unix__))
#define TPROF_PUBLISH(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELEASE)
#else
#define TPROF_PUBLISH(field, value) ((field) = (value))
#endif

/* The lowest byte of `what`. The name's size follows it, then a variable's type; its bits are the top half.
 */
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

/* A name is kept as words of eight bytes, of which the last may overlap the one before. There are at
 * least this many, the last repeated as needed, so that sizes from 8 to 32 take no branch. */
#define TPROF_FIXED_WORDS 4

TPROF_INLINE size_t tprof_internal_word_offset(size_t index, size_t last)
{
    return 8 * index < last ? 8 * index : last;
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

TPROF_INLINE uint64_t tprof_internal_keep_word(tprof_request *request, size_t index, const uint8_t *at)
{
    uint64_t word = tprof_load_word(at);
    TPROF_PUBLISH(request->name[index], word);
    return tprof_internal_zero_bytes(word);
}

/* Copies 1 to 255 bytes, and answers whether they are free of NUL. */
TPROF_INLINE bool tprof_internal_keep_name(tprof_request *request, const uint8_t *name, size_t size)
{
    if (size < 8) {
        uint64_t word = tprof_internal_load_short(name, size);
        TPROF_PUBLISH(request->name[0], word);
        return !(tprof_internal_zero_bytes(word) & TPROF_MARKS >> (64 - 8 * size));
    }
    size_t last = size - 8;
    uint64_t zeros = tprof_internal_keep_word(request, 0, name);
    zeros |= tprof_internal_keep_word(request, 1, name + tprof_internal_word_offset(1, last));
    zeros |= tprof_internal_keep_word(request, 2, name + tprof_internal_word_offset(2, last));
    zeros |= tprof_internal_keep_word(request, 3, name + last);
    for (size_t i = TPROF_FIXED_WORDS; TPROF_UNLIKELY(8 * i < size); i++)
        zeros |= tprof_internal_keep_word(request, i, name + 8 * (i - 1));
    return !(zeros & TPROF_MARKS);
}

TPROF_INLINE uint8_t *tprof_internal_write_kept_name(uint8_t *at, const tprof_request *request, size_t size)
{
    at = tprof_write_name_head(at, size);
    tprof_store_word(at, request->name[0]);
    if (size > 8) {
        size_t last = size - 8;
        tprof_store_word(at + tprof_internal_word_offset(1, last), request->name[1]);
        tprof_store_word(at + tprof_internal_word_offset(2, last), request->name[2]);
        tprof_store_word(at + last, request->name[3]);
        for (size_t i = TPROF_FIXED_WORDS; TPROF_UNLIKELY(8 * i < size); i++)
            tprof_store_word(at + 8 * (i - 1), request->name[i]);
    }
    return at + size;
}

/* Encodes the request after an event at `*time`, which it advances. Counts a checkpoint in `*checkpoints`. */
TPROF_INLINE uint8_t *tprof_internal_write_request(uint8_t *at, const tprof_request *request,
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
