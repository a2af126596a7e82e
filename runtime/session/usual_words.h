/* The writer's fast loop. In the chunk that is open, it writes starts and values whose names have a site, and
 * ends that are in order, each soon after the last. It stops at anything else, which the reference encoder
 * gets. */
#ifndef TPROF_USUAL_WORDS_H
#define TPROF_USUAL_WORDS_H

#include "track_state.h"

TPROF_BEGIN_HIDDEN

/* Returns where it stopped. */
const uint64_t *tprof_read_usual_words(tprof_track *track, const uint64_t *word, const uint64_t *end);

TPROF_END_HIDDEN

#endif
