/* Turns readings of a session's clock into nanoseconds that never fall, and that go on if the clock restarts.
 */
#ifndef TPROF_TIMELINE_H
#define TPROF_TIMELINE_H

#include "../../refcodec/record/time_scale.h"

#include <tprof/internal/compiler.h>

TPROF_BEGIN_HIDDEN

/* The clock's life between two restarts. */
typedef struct tprof_epoch {
    uint64_t counter, time;
    unsigned number;
} tprof_epoch;

/* Where one series of readings stands. */
typedef struct tprof_position {
    tprof_epoch epoch;
    uint64_t counter, time;
} tprof_position;

typedef struct tprof_timeline {
    tprof_clock clock;
    tprof_time_scale scale;
    tprof_epoch epoch, earlier_epoch;
    uint64_t latest;    /* time of any position */
    tprof_position now; /* the writer's own readings */
} tprof_timeline;

/* Time 0 is now. */
void tprof_begin_timeline(tprof_timeline *timeline, tprof_clock clock);

/* Reads the clock into `now`. */
void tprof_refresh_timeline(tprof_timeline *timeline);

/* The whole reading of which a word has the low bits. */
uint64_t tprof_counter_of_word(const tprof_timeline *timeline, const tprof_position *position, uint64_t word);

/* Moves the position to its next reading. */
void tprof_advance(tprof_timeline *timeline, tprof_position *position, uint64_t counter);

/* Whether the position's time is that of its reading, and far from the end of time. */
bool tprof_is_in_step(const tprof_timeline *timeline, const tprof_position *position);

/* The time of a reading that any thread took before the position's. */
uint64_t tprof_time_before(const tprof_timeline *timeline, const tprof_position *position, uint64_t counter);

TPROF_END_HIDDEN

#endif
