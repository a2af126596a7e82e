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

/* The most that an event of one piece takes, with the end of its zone. */
#define TPROF_USUAL_ROOM 128
_Static_assert(TPROF_CHECKPOINT_SIZE + TPROF_MAX_HEAD_SIZE + sizeof(tprof_rest_piece) +
                       2 * TPROF_END_RESERVE <=
                   TPROF_USUAL_ROOM,
               "a lent start must fit");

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

TPROF_INLINE void tprof_internal_hold_nothing(tprof_recorder *recorder)
{
    recorder->held.id = TPROF_CHECKPOINT;
    recorder->held.gap_limit = 0;
}

/* Puts the held event's rest after its head, which ends at `at`. */
TPROF_INLINE void tprof_internal_release_rest(tprof_recorder *recorder, uint8_t *at, bool is_one_piece)
{
    ptrdiff_t from = recorder->held.start;
    ptrdiff_t done = 0;
    do {
        *(tprof_rest_piece *)(at + done) =
            *(const tprof_rest_piece *)(recorder->held.rest + TPROF_REST_END + from + done);
        done += (ptrdiff_t)sizeof(tprof_rest_piece);
    } while (!is_one_piece && from + done < 0);
    recorder->at = at - from;
}

TPROF_INLINE size_t tprof_internal_used(const tprof_recorder *recorder)
{
    return (size_t)((uintptr_t)recorder->at - (uintptr_t)recorder->buffer); /* both may be null */
}

/* The bytes that are neither used nor kept back for ends. */
TPROF_INLINE size_t tprof_internal_free_room(const tprof_recorder *recorder)
{
    return recorder->capacity - tprof_internal_used(recorder) - recorder->depth * TPROF_END_RESERVE;
}

TPROF_INLINE bool tprof_internal_may_hold(const tprof_recorder *recorder)
{
    return recorder->dropped_depth == 0 && tprof_internal_free_room(recorder) > TPROF_FAST_ROOM;
}

/* The usual path only counts. It is lent the open zones, and as many starts as surely fit, which are booked
 * in advance. All else first takes the loan back. */
TPROF_INLINE void tprof_internal_lend(tprof_recorder *recorder)
{
    if (recorder->read_clock || !tprof_internal_may_hold(recorder))
        return;
    size_t starts = (tprof_internal_free_room(recorder) - TPROF_FAST_ROOM) / TPROF_USUAL_ROOM;
    recorder->lent_starts = (ptrdiff_t)starts;
    recorder->zone_starts += starts;
    recorder->lent_depth = (ptrdiff_t)recorder->depth;
    recorder->depth = 0;
}

/* A count is -1 if the usual path has just found it used up. */
TPROF_INLINE void tprof_internal_take_back(tprof_recorder *recorder)
{
    recorder->zone_starts -= recorder->lent_starts > 0 ? (uint64_t)recorder->lent_starts : 0;
    recorder->depth += recorder->lent_depth > 0 ? (size_t)recorder->lent_depth : 0;
    recorder->lent_starts = recorder->lent_depth = 0;
}

#endif
