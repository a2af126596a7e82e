/* The one place where the bytes of an event are parsed. Every reader inlines these steps.
 *
 * Each step takes the `available` bytes from `at` on and reads no others, whatever they hold. Checks
 * run in the order of the bytes, because the earliest byte at fault decides the error class. */
#ifndef TPROF_DECODE_STEPS_H
#define TPROF_DECODE_STEPS_H

#include "groups.h"
#include "status.h"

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
    uint64_t mask = tprof_low_bytes(count);
    if (TPROF_UNLIKELY(~word & TPROF_MARKS & mask))
        return TPROF_UNMARKED_GROUP;
    if (TPROF_UNLIKELY(available < count))
        return TPROF_TRUNCATED;
    *number = tprof_join_groups(word & mask);
    return TPROF_OK;
}

/* The ID byte and the gap, which open every event. `time` is the previous event's. */
TPROF_INLINE tprof_status tprof_read_head(const uint8_t *at, size_t available, uint64_t time,
                                          tprof_event *event)
{
    if (TPROF_UNLIKELY(available == 0))
        return TPROF_TRUNCATED;
    unsigned id = at[0] & TPROF_ID_MASK;
    unsigned count = at[0] >> TPROF_ID_BITS;
    if (TPROF_UNLIKELY(id > TPROF_VARIABLE))
        return TPROF_RESERVED_ID;
    if (TPROF_UNLIKELY(id == TPROF_CHECKPOINT && count != 0))
        return TPROF_CHECKPOINT_COUNT;
    uint64_t gap = 0;
    tprof_status status = tprof_read_groups(at + 1, available - 1, count, &gap);
    if (TPROF_UNLIKELY(status != TPROF_OK))
        return status;
    if (TPROF_UNLIKELY(time + gap > TPROF_MAX_TIME))
        return TPROF_TIME_OVERFLOW;
    event->id = (tprof_event_id)id;
    event->gap_groups = count;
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

TPROF_INLINE tprof_status tprof_read_info(const uint8_t *at, size_t available, tprof_event *event)
{
    if (TPROF_UNLIKELY(available == 0 || available - 1 < at[0]))
        return TPROF_TRUNCATED;
    size_t length = at[0];
    event->text = at + 1;
    event->text_size = length;
    event->size += 1 + length;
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

/* One whole event, all but its offset. */
TPROF_INLINE tprof_status tprof_read_event(const uint8_t *at, size_t available, uint64_t time,
                                           tprof_event *event)
{
    tprof_status status = tprof_read_head(at, available, time, event);
    if (TPROF_UNLIKELY(status != TPROF_OK))
        return status;
    at += event->size;
    available -= event->size;
    if (event->id == TPROF_INFO)
        return tprof_read_info(at, available, event);
    if (TPROF_UNLIKELY(event->id == TPROF_VARIABLE))
        return tprof_read_value(at, available, event);
    if (TPROF_UNLIKELY(event->id == TPROF_CHECKPOINT))
        return tprof_read_checkpoint(at, available, event);
    return TPROF_OK;
}

#endif
