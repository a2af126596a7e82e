/* The writer's side of one thread. A track takes the words of the thread's ring, gives them times by the
 * timeline and names by the sites, and encodes them as chunks of version 2. */
#ifndef TPROF_TRACK_H
#define TPROF_TRACK_H

#include "../../refcodec/record/time_scale.h"
#include "sites.h"

#include <tprof/encoder2.h>
#include <tprof/internal/compiler.h>
#include <tprof/recorder.h>

#include <string.h>

TPROF_BEGIN_HIDDEN

/* Bytes that grow, in the platform's pages. A zeroed one is empty. */

typedef struct tprof_buffer {
    uint8_t *bytes;
    size_t size, capacity;
} tprof_buffer;

/* Returns the end of its bytes, with `room` more after it, or NULL if memory runs out. */
static inline uint8_t *tprof_reserve(tprof_buffer *buffer, size_t room)
{
    if (TPROF_LIKELY(room <= buffer->capacity - buffer->size))
        return buffer->bytes + buffer->size;
    size_t capacity = 2 * (buffer->size + room) + 2048;
    uint8_t *bytes = tprof_os_allocate(capacity);
    if (!bytes)
        return NULL;
    if (buffer->bytes)
        memcpy(bytes, buffer->bytes, buffer->size);
    tprof_os_free(buffer->bytes, buffer->capacity);
    *buffer = (tprof_buffer){bytes, buffer->size, capacity};
    return bytes + buffer->size;
}

static inline void tprof_free_buffer(tprof_buffer *buffer)
{
    tprof_os_free(buffer->bytes, buffer->capacity);
    *buffer = (tprof_buffer){NULL, 0, 0};
}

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

/* What the writer keeps of each thread. */

/* What a session's tracks share. */
typedef struct tprof_encoding {
    tprof_timeline timeline;
    tprof_buffer chunks;   /* whole ones, for the caller to take */
    uint64_t event_count;  /* in them */
    bool is_out_of_memory; /* then no more chunks are made, and events are only counted */
    uint32_t thread_count;
    uint64_t stray_ends, zones_left_open;

    uint64_t slow_frame_ns; /* UINT64_MAX if none is slow */
    tprof2_text frame_name;
    bool has_slow_frame;

    tprof_sites sites;
} tprof_encoding;

/* Zeroed memory is an empty one, once it has the first three. */
typedef struct tprof_track {
    tprof_encoding *encoding;
    tprof_position position;
    unsigned salt;            /* its ring's */
    uint64_t inherited_depth; /* zones begun before a fork, whose ends are no mistake */

    tprof2_encoder encoder;
    tprof_buffer scopes;                          /* a tprof_scope_entry for each that is open */
    uint64_t events, variables, instants;         /* the first includes the others */
    uint64_t dropped[TPROF2_ZONES_LEFT_OPEN + 1]; /* by reason */
    bool has_frame_boundary;
    uint64_t frame_boundary;
    tprof2_open_zone zones[1 + TPROF2_MAX_RESTATED]; /* by level, from 1 */
} tprof_track;

TPROF_INLINE uint64_t tprof_track_depth(const tprof_track *track)
{
    return track->encoder.restating.depth;
}

TPROF_INLINE size_t tprof_track_scope_count(const tprof_track *track)
{
    return track->scopes.size / sizeof(uint64_t);
}

TPROF_INLINE uint64_t *tprof_open_scopes(const tprof_track *track)
{
    return (uint64_t *)(void *)track->scopes.bytes;
}

TPROF_INLINE uint64_t tprof_scope_entry(uint64_t level, unsigned token)
{
    return level << 16 | token;
}

/* track.c: turns one thread's words into chunks of version 2, and mends what the program got wrong in its
 * nesting. */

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

/* usual_words.c: the writer's fast loop. In the chunk that is open, it writes starts and values whose names
 * have a site, and ends that are in order, each soon after the last. It stops at anything else, which the
 * reference encoder gets. */

/* Returns where it stopped. */
const uint64_t *tprof_read_usual_words(tprof_track *track, const uint64_t *word, const uint64_t *end);

TPROF_END_HIDDEN

#endif
