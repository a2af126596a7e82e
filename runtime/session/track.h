/* Turns one thread's words into chunks of version 2, and mends what the program got wrong in its nesting. */
#ifndef TPROF_TRACK_H
#define TPROF_TRACK_H

#include "track_state.h"

#include <tprof/recorder.h>

TPROF_BEGIN_HIDDEN

/* Encodes from `word` up to `end`, or to a TPROF_WRAP_FORM before it. Returns where it stopped, which is
 * after `end` if an event lies across that. */
const uint64_t *tprof_track_read(tprof_track *track, const uint64_t *word, const uint64_t *end);

/* These two take no time before the thread's last. */
void tprof_track_note(tprof_track *track, uint64_t time, tprof2_kind kind, uint64_t reason, uint64_t count);
void tprof_track_end_zones(tprof_track *track, uint64_t time, uint64_t left_open);

/* A mark, span, frame boundary or thread's name counts as a zone, as on a recorder of the caller's. */
tprof_counts tprof_track_counts(const tprof_track *track);

/* Completes the chunk under way. Do it before turning to another track. */
void tprof_track_pause(tprof_track *track);

TPROF_END_HIDDEN

#endif
