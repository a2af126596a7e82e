/* The recorder's newest event, which it holds back.
 *
 * Reading the counter takes the CPU a while, and work that does not need the result runs meanwhile. So a call
 * only prepares what follows its event's gap, and the next call encodes the gap while its own reading is
 * under way. That step has no branch on the kind of event, which a program's nesting would make hard to
 * predict. */
#ifndef TPROF_HELD_EVENT_H
#define TPROF_HELD_EVENT_H

#include "name_copy.h"
#include "time_scale.h"

#include <tprof/recorder.h>

/* The rest of an event is copied in whole pieces. One holds it, for a name of up to 32 bytes. */
typedef struct tprof_rest_piece {
    uint8_t bytes[48];
} tprof_rest_piece;

/* Room for the held event, one more, and the end of the zone which that may begin. */
#define TPROF_FAST_ROOM                                                                                      \
    (2 * (TPROF_CHECKPOINT_SIZE + TPROF_MAX_HEAD_SIZE + sizeof(tprof_held_event)) + TPROF_END_RESERVE)

TPROF_BEGIN_HIDDEN

/* Encodes any held event, whatever its gap and size. */
void tprof_internal_settle(tprof_recorder *recorder);

/* Records with every check, and holds nothing back. */
void tprof_internal_record_carefully(tprof_recorder *recorder, const char *name, size_t size, unsigned ask,
                                     uint64_t number);

extern const tprof_calls tprof_internal_buffer_calls;

TPROF_END_HIDDEN

TPROF_INLINE uint64_t tprof_internal_read_clock(const tprof_recorder *recorder)
{
#ifdef TPROF_HAS_CPU_COUNTER
    if (TPROF_LIKELY(!recorder->read_clock))
        return tprof_cpu_counter();
#endif
    return recorder->read_clock(recorder->clock_context);
}

/* A reading from before the origin keeps the fast path from encoding it. */
TPROF_INLINE void tprof_internal_hold_nothing(tprof_recorder *recorder)
{
    recorder->held.id = TPROF_CHECKPOINT;
    recorder->held.counter = recorder->origin - 1;
}

/* Puts the held event's rest after its head, which ends at `at`. */
TPROF_INLINE void tprof_internal_release_rest(tprof_recorder *recorder, uint8_t *at, bool is_one_piece)
{
    size_t size = recorder->held.size, done = 0;
    recorder->used = (size_t)(at - recorder->buffer) + size;
    do {
        *(tprof_rest_piece *)(at + done) = *(const tprof_rest_piece *)(recorder->held.rest + done);
        done += sizeof(tprof_rest_piece);
    } while (!is_one_piece && done < size);
}

TPROF_INLINE void tprof_internal_update_fast_limit(tprof_recorder *recorder)
{
    bool may_be_fast = recorder->dropped_depth == 0 && recorder->capacity > TPROF_FAST_ROOM;
    recorder->fast_limit = may_be_fast ? recorder->capacity - TPROF_FAST_ROOM : 0;
    recorder->cpu_limit = recorder->read_clock ? 0 : recorder->fast_limit;
}

#endif
