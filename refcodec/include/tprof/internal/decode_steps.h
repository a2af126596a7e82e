/* The one place where the bytes of an event are parsed. Every reader inlines these steps.
 *
 * Each step takes the `available` bytes from `at` on and reads no others, whatever they hold. Checks
 * run in the order of the bytes, because the earliest byte at fault decides the error class. */
#ifndef TPROF_DECODE_STEPS_H
#define TPROF_DECODE_STEPS_H

#include "../status.h"
#include "groups.h"

/* A number of `count` groups, 0 to 8. */
TPROF_INLINE tprof_status tprof_read_groups(const uint8_t *at, size_t available, size_t count,
                                            uint64_t *number)
{
    uint64_t word = TPROF_MARKS; /* a byte that is missing is not at fault */
    if (TPROF_UNLIKELY(available < 8)) {
        for (size_t i = available; i > 0; i--)
            word = word << 8 | at[i - 1];
    } else {
        word = tprof_load_word(at);
    }
    /* Four groups hold 26 seconds. Few gaps have more, so one test passes the rest. */
    word = tprof_clear_marks(word, count);
    *number = tprof_join_four_groups((uint32_t)word);
    if (TPROF_UNLIKELY(word & ~TPROF_FOUR_GROUPS)) {
        if (word & TPROF_MARKS)
            return TPROF_UNMARKED_GROUP;
        *number |= (uint64_t)tprof_join_four_groups((uint32_t)(word >> 32)) << 28;
    }
    return TPROF_UNLIKELY(available < count) ? TPROF_TRUNCATED : TPROF_OK;
}

/* The ID byte and the gap, which open every event. `time` is the previous event's. */
TPROF_INLINE tprof_status tprof_read_head(const uint8_t *at, size_t available, uint64_t time,
                                          tprof_event *event)
{
    if (TPROF_UNLIKELY(available == 0))
        return TPROF_TRUNCATED;
    size_t id_byte = at[0];
    size_t id = id_byte & TPROF_ID_MASK;
    size_t count = id_byte >> TPROF_ID_BITS;
    if (TPROF_UNLIKELY(id - 1 >= TPROF_VARIABLE) && id_byte != TPROF_CHECKPOINT)
        return id == TPROF_CHECKPOINT ? TPROF_CHECKPOINT_COUNT : TPROF_RESERVED_ID;
    uint64_t gap = 0;
    tprof_status status = tprof_read_groups(at + 1, available - 1, count, &gap);
    if (TPROF_UNLIKELY(status != TPROF_OK))
        return status;
    if (TPROF_UNLIKELY(time + gap > TPROF_MAX_TIME))
        return TPROF_TIME_OVERFLOW;
    event->id = (tprof_event_id)id;
    event->gap_groups = (unsigned)count;
    event->gap = gap;
    event->time = time + gap;
    event->size = 1 + count;
    return TPROF_OK;
}

/* The next three read what follows the head, and complete the event that it began. */

TPROF_INLINE tprof_status tprof_read_checkpoint(const uint8_t *at, size_t available, tprof_event *event)
{
    uint64_t time = 0;
    tprof_status status = tprof_read_groups(at, available, TPROF_CHECKPOINT_GROUPS, &time);
    if (status != TPROF_OK)
        return status;
    if (time < event->time)
        return TPROF_TIME_BACKWARD;
    event->time = time;
    event->size += TPROF_CHECKPOINT_GROUPS;
    return TPROF_OK;
}

/* A length byte and text if `is_info`, else nothing. A mask chooses, as no branch could be predicted. */
TPROF_INLINE tprof_status tprof_read_info(const uint8_t *at, size_t available, bool is_info,
                                          tprof_event *event)
{
    size_t length = (available > 0 ? at[0] : 0) & (0 - (size_t)is_info);
    if (TPROF_UNLIKELY(available < is_info + length))
        return TPROF_TRUNCATED;
    event->text = at + is_info;
    event->text_size = length;
    event->size += is_info + length;
    return TPROF_OK;
}

TPROF_INLINE tprof_status tprof_read_value(const uint8_t *at, size_t available, tprof_event *event)
{
    if (available == 0)
        return TPROF_TRUNCATED;
    if (at[0] < TPROF_INT || at[0] > TPROF_FLOAT)
        return TPROF_UNKNOWN_TYPE;
    uint64_t number = 0;
    tprof_status status = tprof_read_groups(at + 1, available - 1, TPROF_VALUE_GROUPS, &number);
    if (status != TPROF_OK)
        return status;
    if (number > UINT32_MAX)
        return TPROF_SPARE_BITS;
    event->type = (tprof_type)at[0];
    event->bits = tprof_reverse_bytes((uint32_t)number);
    event->size += 1 + TPROF_VALUE_GROUPS;
    return TPROF_OK;
}

/* A ZoneStart or a ZoneEnd. */
TPROF_INLINE bool tprof_is_zone_event(size_t id_byte)
{
    return (id_byte & TPROF_ID_MASK) - TPROF_ZONE_START <= 1;
}

/* One whole event, all but its offset. */
TPROF_INLINE tprof_status tprof_read_event(const uint8_t *at, size_t available, uint64_t time,
                                           tprof_event *event)
{
    size_t id_byte = available > 0 ? at[0] : 0;
    tprof_status status = tprof_read_head(at, available, time, event);
    if (TPROF_UNLIKELY(status != TPROF_OK))
        return status;
    /* Nearly all events take this way, where the place of a length byte is known before the count is. */
    bool is_gapless_info = id_byte == TPROF_INFO;
    if (TPROF_LIKELY(tprof_is_zone_event(id_byte - is_gapless_info)))
        return tprof_read_info(at + 1, available - 1, is_gapless_info, event);
    at += event->size;
    available -= event->size;
    if (event->id == TPROF_CHECKPOINT)
        return tprof_read_checkpoint(at, available, event);
    if (event->id == TPROF_INFO)
        return tprof_read_info(at, available, true, event);
    return tprof_read_value(at, available, event);
}

#endif
