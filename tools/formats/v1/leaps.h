/* Finds damaged times. One that is too late leaves a valid event, and makes every later checkpoint look
 * as if it went back. So when two checkpoints in a row lie in the span that one recent step leapt over,
 * the step is to blame and they are not. */
#ifndef TOOLS_FORMATS_V1_LEAPS_H
#define TOOLS_FORMATS_V1_LEAPS_H

#include <tprof/seek.h>

#define RECENT_STRETCHES 4

/* One for each thread; a zeroed one is ready. */
typedef struct leap_finder {
    /* No event before one of these can truly be later than it. In order; free the array afterwards. */
    tprof_checkpoint *bounds;
    size_t bound_count;

    /* Private. */
    size_t bound_capacity;
    struct stretch_steps {
        uint64_t time_before, largest;
        bool follows_loss;
    } recent[RECENT_STRETCHES]; /* from one checkpoint to the next; the latest comes first */
    tprof_checkpoint witness;
    size_t witness_count;
} leap_finder;

/* An event was accepted. */
void note_step(leap_finder *leaps, uint64_t from, uint64_t to, bool is_checkpoint, bool follows_loss);

/* A checkpoint is earlier than `now`. Returns true if it is right, and the time is to be set back to it. */
bool note_early_checkpoint(leap_finder *leaps, uint64_t now, tprof_checkpoint early);

/* The input has ended. */
void note_end(leap_finder *leaps, uint64_t now);

#endif
