/* The steps that the recorder's fast path, its careful path and the session share. */
#ifndef TPROF_RECORDER_STEPS_H
#define TPROF_RECORDER_STEPS_H

#include "request.h"

#include <tprof/recorder.h>

/* Room for the held request, one more, and the end of the zone which that may begin. */
#define TPROF_FAST_ROOM (2 * TPROF_REQUEST_ROOM + TPROF_END_RESERVE)

/* Records with every check, and holds nothing back. `what` lacks the name's size. */
void tprof_internal_record_carefully(tprof_recorder *recorder, const char *name, size_t size, uint64_t what);

/* Moves to an empty buffer, with no check. Any held request must have been settled. */
void tprof_internal_switch_buffer(tprof_recorder *recorder, void *buffer, size_t size);

TPROF_INLINE uint64_t tprof_internal_read_clock(const tprof_recorder *recorder)
{
#ifdef TPROF_HAS_CPU_COUNTER
    if (TPROF_LIKELY(!recorder->read_clock))
        return tprof_cpu_counter();
#endif
    return recorder->read_clock(recorder->clock_context);
}

/* Encodes the held request, if any, and answers the bytes now used. */
TPROF_LARGE_STEP size_t tprof_internal_settle(tprof_recorder *recorder)
{
    size_t used = recorder->used;
    if (TPROF_UNLIKELY(recorder->held_at != used))
        return used;
    uint8_t *buffer = recorder->buffer;
    uint8_t *end = tprof_internal_write_request(buffer + used, &recorder->held, &recorder->scale,
                                                &recorder->time, &recorder->checkpoints);
    used = (size_t)(end - buffer);
    TPROF_PUBLISH(recorder->used, used);
    return used;
}

/* Accounts for a request that is sure to reach the stream. */
TPROF_INLINE void tprof_internal_count_request(tprof_recorder *recorder, uint8_t ask)
{
    if (ask == TPROF_ASK_BEGIN)
        recorder->depth++;
    if (ask == TPROF_ASK_END)
        recorder->depth--;
    if (ask == TPROF_ASK_BEGIN || ask == TPROF_ASK_NEXT || ask == TPROF_ASK_INSTANT)
        recorder->zone_starts++;
    if (ask == TPROF_ASK_VARIABLE)
        recorder->variables++;
}

TPROF_INLINE void tprof_internal_update_fast_limit(tprof_recorder *recorder)
{
    bool may_be_fast = recorder->dropped_depth == 0 && recorder->capacity > TPROF_FAST_ROOM;
    recorder->fast_limit = may_be_fast ? recorder->capacity - TPROF_FAST_ROOM : 0;
}

/* The bytes that are neither used nor kept back for ends. */
TPROF_INLINE size_t tprof_internal_room(const tprof_recorder *recorder)
{
    return recorder->capacity - recorder->used - recorder->depth * recorder->end_reserve;
}

#endif
