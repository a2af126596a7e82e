/* The recorder's memory. It is here so that callers can own it; every field is private. */
#ifndef TPROF_RECORDER_STATE_H
#define TPROF_RECORDER_STATE_H

#include "../clock.h"

/* A word that another thread may load whole, which some 32-bit ABIs would align to 4 bytes only. */
#ifdef __GNUC__
typedef uint64_t tprof_shared_word __attribute__((aligned(8)));
#else
typedef uint64_t tprof_shared_word;
#endif

/* What a call asked for, not yet encoded. */
typedef struct tprof_request {
    tprof_shared_word counter;
    tprof_shared_word what;
    tprof_shared_word name[(TPROF_MAX_NAME + 7) / 8];
} tprof_request;

/* Ticks are (counter - origin) * (whole + fraction / 2^64). */
typedef struct tprof_time_scale {
    uint64_t origin, whole, fraction;
    uint64_t max_elapsed; /* the counts that give TPROF_MAX_TIME or less */
} tprof_time_scale;

typedef struct tprof_recorder {
    uint8_t *buffer;
    size_t used;
    size_t fast_limit; /* while the used and reserved bytes are below this, any call fits */
    size_t depth;      /* open zones that are in the stream */
    size_t held_at;    /* `held` awaits encoding exactly when this equals `used` */
    uint64_t time;     /* of the last event encoded */
    uint64_t (*read_clock)(void *context); /* NULL for the CPU's counter */
    uint64_t zone_starts;
    tprof_time_scale scale;
    tprof_request held;

    void *clock_context;
    size_t capacity;
    size_t end_reserve;                                 /* bytes kept back for each open zone */
    size_t dropped_depth;                               /* open zones that are not in the stream */
    bool (*make_room)(struct tprof_recorder *recorder); /* set by a session, which owns the buffers */
    tprof_shared_word dropped_events;
    uint64_t variables, checkpoints, stray_ends, repaired_names;
    bool is_full;
} tprof_recorder;

#endif
