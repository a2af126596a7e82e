/* How the recorder writes the bytes of an event, a word at a time.
 *
 * A step checks nothing: its caller has made sure that the request is canonical and that it fits. It
 * returns the end of what it wrote, and may store up to TPROF_WRITE_SLACK zero bytes beyond that. */
#ifndef TPROF_ENCODE_STEPS_H
#define TPROF_ENCODE_STEPS_H

#include <tprof/internal/words.h>

#define TPROF_WRITE_SLACK 7

#define TPROF_MAX_HEAD_SIZE (1 + TPROF_MAX_GAP_GROUPS)
#define TPROF_VALUE_SIZE (1 + TPROF_VALUE_GROUPS)
#define TPROF_INFO_SIZE(name_size) (2 + (name_size))

#define TPROF_MARKS UINT64_C(0x8080808080808080)

/* A mask of the lowest `count` bytes, 0 to 8. */
TPROF_INLINE uint64_t tprof_low_bytes(size_t count)
{
    static const uint64_t masks[] = {0,
                                     UINT64_MAX >> 56,
                                     UINT64_MAX >> 48,
                                     UINT64_MAX >> 40,
                                     UINT64_MAX >> 32,
                                     UINT64_MAX >> 24,
                                     UINT64_MAX >> 16,
                                     UINT64_MAX >> 8,
                                     UINT64_MAX};
    return masks[count];
}

/* A number as groups, with a mark on each of the first `count`. */
TPROF_INLINE uint64_t tprof_split_groups(uint64_t number, size_t count)
{
    number = (number & UINT64_C(0x000000000fffffff)) | (number << 4 & UINT64_C(0x0fffffff00000000));
    number = (number & UINT64_C(0x00003fff00003fff)) | (number << 2 & UINT64_C(0x3fff00003fff0000));
    number = (number & UINT64_C(0x007f007f007f007f)) | (number << 1 & UINT64_C(0x7f007f007f007f00));
    return number | (TPROF_MARKS & tprof_low_bytes(count));
}

/* The fewest groups that hold a number below 2^63. */
TPROF_INLINE unsigned tprof_groups_needed(uint64_t number)
{
#ifdef __GNUC__
    unsigned bits = 63 - (unsigned)__builtin_clzll(2 * number + 1);
#else
    unsigned bits = 0;
    while (number >> bits)
        bits++;
#endif
    return (bits + 6) / 7;
}

/* The 5-for-4 value travels with its bytes reversed. */
TPROF_INLINE uint32_t tprof_reverse_bytes(uint32_t bits)
{
    return bits >> 24 | (bits >> 8 & 0xff00) | (bits << 8 & 0xff0000) | bits << 24;
}

/* The ID byte, and the gap in its fewest groups. */
TPROF_INLINE uint8_t *tprof_write_head(uint8_t *at, tprof_event_id id, uint64_t gap)
{
    unsigned count = tprof_groups_needed(gap);
    tprof_store_word(at, (unsigned)id | count << TPROF_ID_BITS | tprof_split_groups(gap, count) << 8);
    return at + 1 + count;
}

/* The same in fewer instructions, for a gap of one group or none. */
#define TPROF_MAX_SHORT_GAP 127
#define TPROF_HEAD_1(gap) ((gap) ? 1 << TPROF_ID_BITS | (0x80 | (gap)) << 8 : 0)
#define TPROF_HEADS_4(gap)                                                                                   \
    TPROF_HEAD_1(gap), TPROF_HEAD_1((gap) + 1), TPROF_HEAD_1((gap) + 2), TPROF_HEAD_1((gap) + 3)
#define TPROF_HEADS_16(gap)                                                                                  \
    TPROF_HEADS_4(gap), TPROF_HEADS_4((gap) + 4), TPROF_HEADS_4((gap) + 8), TPROF_HEADS_4((gap) + 12)
#define TPROF_HEADS_64(gap)                                                                                  \
    TPROF_HEADS_16(gap), TPROF_HEADS_16((gap) + 16), TPROF_HEADS_16((gap) + 32), TPROF_HEADS_16((gap) + 48)
TPROF_INLINE uint8_t *tprof_write_short_head(uint8_t *at, uint32_t id, uint64_t gap)
{
    static const uint16_t heads[] = {TPROF_HEADS_64(0), TPROF_HEADS_64(64)};
    uint32_t head = heads[gap] | id;
    at[0] = (uint8_t)head;
    at[1] = (uint8_t)(head >> 8);
    return at + 2 - (gap < 1);
}

TPROF_INLINE uint8_t *tprof_write_checkpoint(uint8_t *at, uint64_t time)
{
    at[0] = TPROF_CHECKPOINT;
    tprof_store_word(at + 1, tprof_split_groups(time, TPROF_CHECKPOINT_GROUPS));
    return at + TPROF_CHECKPOINT_SIZE;
}

/* What follows a Variable's head. */
TPROF_INLINE uint8_t *tprof_write_value(uint8_t *at, tprof_type type, uint32_t bits)
{
    uint64_t groups = tprof_split_groups(tprof_reverse_bytes(bits), TPROF_VALUE_GROUPS);
    tprof_store_word(at, (unsigned)type | groups << 8);
    return at + TPROF_VALUE_SIZE;
}

/* What comes before the `size` bytes of a name. */
TPROF_INLINE uint8_t *tprof_write_name_head(uint8_t *at, size_t size)
{
    at[0] = TPROF_INFO;
    at[1] = (uint8_t)size;
    return at + TPROF_INFO_SIZE(0);
}

/* The Info that names the event before it. */
TPROF_INLINE uint8_t *tprof_write_name(uint8_t *at, const uint8_t *name, size_t size)
{
    at = tprof_write_name_head(at, size);
    for (size_t i = 0; i < size; i++)
        at[i] = name[i];
    return at + size;
}

#endif
