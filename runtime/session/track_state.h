/* What the writer keeps of each thread. */
#ifndef TPROF_TRACK_STATE_H
#define TPROF_TRACK_STATE_H

#include "buffer.h"
#include "sites.h"
#include "timeline.h"

#include <tprof/encoder2.h>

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

#endif
