/* The reference decoder. The steps are those of section 3.1 of the spec. Every check is made as soon as
 * its byte has been read, because the earliest byte at fault decides the error class (CLASS-4). */
#include "groups.h"

#include <tprof/reference.h>

/* Step 2. */
static tprof_status read_id_byte(tprof_read_cursor *in, tprof_event *event)
{
    uint8_t id_byte;
    tprof_status status = tprof_take_byte(in, &id_byte);
    if (status != TPROF_OK)
        return status;
    unsigned id = id_byte & TPROF_ID_MASK; /* EVT-3 */
    unsigned count = id_byte >> TPROF_ID_BITS;
    if (id > TPROF_VARIABLE)
        return TPROF_RESERVED_ID; /* EVT-2 */
    if (id == TPROF_CHECKPOINT && count != 0)
        return TPROF_CHECKPOINT_COUNT; /* CKPT-1 */
    event->id = (tprof_event_id)id;
    event->gap_groups = count;
    return TPROF_OK;
}

/* Step 3. */
static tprof_status read_checkpoint(tprof_read_cursor *in, uint64_t time, tprof_event *event)
{
    tprof_status status = tprof_take_groups(in, TPROF_CHECKPOINT_GROUPS, &event->time); /* CKPT-3 */
    if (status != TPROF_OK)
        return status;
    return event->time < time ? TPROF_TIME_BACKWARD : TPROF_OK; /* CKPT-2 */
}

/* Step 4. */
static tprof_status read_gap(tprof_read_cursor *in, uint64_t time, tprof_event *event)
{
    tprof_status status = tprof_take_groups(in, event->gap_groups, &event->gap); /* GAP-2 */
    if (status != TPROF_OK)
        return status;
    event->time = time + event->gap;                                      /* GAP-3 */
    return event->time > TPROF_MAX_TIME ? TPROF_TIME_OVERFLOW : TPROF_OK; /* TIME-1 */
}

/* Step 5. */
static tprof_status read_info(tprof_read_cursor *in, tprof_event *event)
{
    uint8_t length;
    tprof_status status = tprof_take_byte(in, &length);
    if (status != TPROF_OK)
        return status;
    event->text_size = length;
    return tprof_take_text(in, length, &event->text); /* INFO-4, INFO-5 */
}

/* Step 6. */
static tprof_status read_value(tprof_read_cursor *in, tprof_event *event)
{
    uint8_t type;
    tprof_status status = tprof_take_byte(in, &type);
    if (status != TPROF_OK)
        return status;
    if (type < TPROF_INT || type > TPROF_FLOAT)
        return TPROF_UNKNOWN_TYPE; /* VAL-1 */
    uint64_t number;
    status = tprof_take_groups(in, TPROF_VALUE_GROUPS, &number);
    if (status != TPROF_OK)
        return status;
    if (number > UINT32_MAX)
        return TPROF_SPARE_BITS; /* VAL-2 */
    event->type = (tprof_type)type;
    event->bits = tprof_reversed_bytes((uint32_t)number); /* VAL-3 */
    return TPROF_OK;
}

tprof_status tprof_read_event(const void *bytes, size_t size, uint64_t time, tprof_event *event)
{
    tprof_read_cursor in = {bytes, size, 0};
    *event = (tprof_event){0};
    tprof_status status = read_id_byte(&in, event);
    if (status != TPROF_OK)
        return status;
    if (event->id == TPROF_CHECKPOINT)
        status = read_checkpoint(&in, time, event);
    else
        status = read_gap(&in, time, event);
    if (status == TPROF_OK && event->id == TPROF_INFO)
        status = read_info(&in, event);
    if (status == TPROF_OK && event->id == TPROF_VARIABLE)
        status = read_value(&in, event);
    event->size = in.used;
    return status;
}

tprof_status tprof_read_stream_event(const void *bytes, size_t size, uint64_t time, tprof_event *event)
{
    if (size == 0)
        return TPROF_DONE;
    if (tprof_count_zeros(bytes, size) == size)
        return TPROF_ZERO_TAIL; /* step 1, TAIL-1 */
    return tprof_read_event(bytes, size, time, event);
}
