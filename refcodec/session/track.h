/* Turns one thread's words into chunks of version 2, and mends what the program got wrong in its nesting. */
#ifndef TPROF_TRACK_H
#define TPROF_TRACK_H

#include "buffer.h"
#include "sites.h"
#include "timeline.h"

#include <tprof/encoder2.h>

TPROF_BEGIN_HIDDEN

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

/* Zeroed memory is an empty one, once it has its `encoding` and `position`. */
typedef struct tprof_track {
    tprof_encoding *encoding;
    tprof_position position;
    uint64_t inherited_depth; /* zones begun before a fork, whose ends are no mistake */

    tprof2_encoder encoder;
    tprof_buffer scopes; /* for each that is open, a word with its level above its token */
    bool has_frame_boundary;
    uint64_t frame_boundary;
    tprof2_open_zone zones[TPROF2_MAX_RESTATED];
} tprof_track;

/* Encodes from `word` up to `end`, or to a TPROF_WRAP_FORM before it. Returns where it stopped. */
const uint64_t *tprof_track_read(tprof_track *track, const uint64_t *word, const uint64_t *end);

/* These two take no time before the thread's last. */
void tprof_track_note(tprof_track *track, uint64_t time, tprof2_kind kind, uint64_t reason, uint64_t count);
void tprof_track_end_zones(tprof_track *track, uint64_t time, uint64_t left_open);

/* Completes the chunk under way. Do it before turning to another track. */
void tprof_track_pause(tprof_track *track);

TPROF_INLINE uint64_t tprof_track_depth(const tprof_track *track)
{
    return track->encoder.restating.depth;
}

TPROF_INLINE size_t tprof_track_scope_count(const tprof_track *track)
{
    return track->scopes.size / sizeof(uint64_t);
}

TPROF_END_HIDDEN

#endif
