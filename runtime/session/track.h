/* The writer's side of one thread. A track takes the words of the thread's ring, gives them times by the
 * timeline and names by the sites, and encodes them as chunks of version 2. */
#ifndef TPROF_TRACK_H
#define TPROF_TRACK_H

#include "../../refcodec/record/time_scale.h"
#include "store.h"

#include <tprof/recorder.h>

#include <string.h>

TPROF_BEGIN_HIDDEN

/* timeline.c: turns readings of a session's clock into nanoseconds that never fall, and that go on if the
 * clock restarts. */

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

/* A scope that was still open when one around it ended, as when two fibers take turns on a thread. */
typedef struct tprof_suspended_scope {
    uint64_t scope; /* 0 in a free place */
    uint64_t start;
    uint32_t site;
} tprof_suspended_scope;

#define TPROF_DEFAULT_FRAME_NAME "frame"

/* What a session's tracks share. */
typedef struct tprof_encoding {
    tprof_timeline timeline;
    uint32_t thread_count;
    uint64_t stray_ends, zones_left_open, cut_names;

    uint64_t slow_frame_ns; /* UINT64_MAX if none is slow */
    const char *frame_name;
    uint64_t slow_dumps, max_dumps;

    uint64_t suspended_count;
    tprof_suspended_scope suspended[1 << 16];
    tprof_sites sites;
    tprof_store store;
} tprof_encoding;

typedef struct tprof_open_scope {
    uint64_t scope, level;
} tprof_open_scope;

/* What the writer keeps of each thread. Zeroed memory is an empty one, once it has the first three. */
typedef struct tprof_track {
    tprof_encoding *encoding;
    tprof_position position;
    bool has_past; /* it may end zones that it began in an earlier session, or in the parent of a fork */

    tprof2_encoder encoder;
    uint64_t events, variables, instants;         /* the first includes the others */
    uint64_t dropped[TPROF2_ZONES_LEFT_OPEN + 1]; /* by reason */
    bool has_frame_boundary;
    uint64_t frame_boundary;
    uint64_t scope_count; /* it goes on past those that are kept */
    tprof_open_scope scopes[TPROF2_MAX_RESTATED];

    /* By level, from 1. The first has where each zone's start lies, or NULL if its chunk has been closed. */
    uint8_t *starts[1 + TPROF2_MAX_RESTATED];
    tprof2_open_zone zones[1 + TPROF2_MAX_RESTATED];
} tprof_track;

TPROF_INLINE uint64_t tprof_track_depth(const tprof_track *track)
{
    return track->encoder.restating.depth;
}

/* track.c: a thread's events, as chunks. None takes a time before the thread's last. */

void tprof_track_add(tprof_track *track, tprof2_event event);
void tprof_track_note_loss(tprof_track *track, uint64_t time, uint64_t reason, uint64_t count);

/* Says why a dump is made. */
void tprof_track_mark_dump(tprof_track *track, uint64_t time, const char *cause);

/* Each begins a dump if it ends a slow frame. */
void tprof_track_end_zone(tprof_track *track, uint64_t time);
void tprof_track_add_boundary(tprof_track *track, tprof2_event boundary);

/* Takes back the start of the innermost zone, unless its chunk has been closed. What was inside it stays. */
bool tprof_track_withdraw_zone(tprof_track *track);

/* A mark, span, frame boundary or thread's name counts as a zone, as on a recorder of the caller's. */
tprof_counts tprof_track_counts(const tprof_track *track);

/* Completes the chunk under way. Do it before turning to another track. */
void tprof_track_pause(tprof_track *track);

/* words.c: a ring's words, as events. It mends what does not nest. */

/* Reads from `word` up to `end`, or to a TPROF_WRAP_FORM before it. Returns where it stopped, which is after
 * `end` if an event lies across that. */
const uint64_t *tprof_track_read(tprof_track *track, const uint64_t *word, const uint64_t *end);

/* usual_words.c: the writer's fast loop. In the chunk that is open, it writes starts and values whose names
 * have a site, and ends that are in order, each soon after the last. It stops at anything else, which the
 * reference encoder gets. */

/* Returns where it stopped. */
const uint64_t *tprof_read_usual_words(tprof_track *track, const uint64_t *word, const uint64_t *end);

TPROF_END_HIDDEN

#endif
