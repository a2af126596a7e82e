/* How the recorder writes the bytes of an event, a word at a time.
 *
 * A step checks nothing: its caller has made sure that the request is canonical and that it fits. It
 * returns the end of what it wrote, and may store up to TPROF_WRITE_SLACK zero bytes beyond that. */
#ifndef TPROF_ENCODE_STEPS_H
#define TPROF_ENCODE_STEPS_H

#include "groups.h"

#define TPROF_WRITE_SLACK 7

#define TPROF_MAX_HEAD_SIZE (1 + TPROF_MAX_GAP_GROUPS)
#define TPROF_VALUE_SIZE (1 + TPROF_VALUE_GROUPS)
#define TPROF_INFO_SIZE(name_size) (2 + (name_size))

/* The ID byte, and the gap in its fewest groups. */
TPROF_INLINE uint8_t *tprof_write_head(uint8_t *at, tprof_event_id id, uint64_t gap)
{
    unsigned count = tprof_groups_needed(gap);
    tprof_store_word(at, (unsigned)id | count << TPROF_ID_BITS | tprof_split_groups(gap, count) << 8);
    return at + 1 + count;
}

/* The same in fewer instructions, for a gap of one group or none. */
#define TPROF_MAX_SHORT_GAP 127
TPROF_INLINE uint8_t *tprof_write_short_head(uint8_t *at, tprof_event_id id, uint64_t gap)
{
    unsigned count = gap != 0;
    at[0] = (uint8_t)((unsigned)id | count << TPROF_ID_BITS);
    at[1] = (uint8_t)(gap | count << 7);
    return at + 1 + count;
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
