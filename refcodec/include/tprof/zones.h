/* The zone reader: delivers the zones of one stream in the order they end.
 *
 *     tprof_open_zone stack[TPROF_REQUIRED_DEPTH];
 *     tprof_zone_reader reader;
 *     tprof_zone_reader_init(&reader, stack, NULL, TPROF_REQUIRED_DEPTH);
 *     tprof_decoder_feed(&reader.events.decoder, bytes, size, TPROF_LAST_PIECE);
 *     tprof_zone zone;
 *     while (tprof_next_zone(&reader, &zone) == TPROF_OK)
 *         use(&zone);
 *
 * Whatever ends the stream, the zones still open come first, closed at the time of its last good
 * event. The status and offset are then in `events.decoder`. It is as safe on any bytes as the decoder. */
#ifndef TPROF_ZONES_H
#define TPROF_ZONES_H

#include "decoder.h"

TPROF_BEGIN_DECLS

/* The nesting that the spec asks every zone reader to handle. */
#define TPROF_REQUIRED_DEPTH 640

typedef struct tprof_zone {
    uint64_t id;     /* from 1, in order of start */
    uint64_t parent; /* 0 for none */
    size_t level;    /* 1 is the top */
    uint64_t start;  /* in ticks */
    uint64_t duration;
    const uint8_t *name; /* no NUL ends it; NULL if the zone has none */
    size_t name_size;
    uint64_t offset;     /* of its ZoneStart */
    uint64_t end_offset; /* just after its last event */
} tprof_zone;

typedef struct tprof_open_zone {
    uint64_t offset;
    size_t name_size;
    const uint8_t *name;
    uint64_t start;
    uint64_t id;
} tprof_open_zone;

typedef struct tprof_name_copy {
    uint8_t bytes[TPROF_MAX_NAME];
} tprof_name_copy;

typedef struct tprof_zone_reader {
    tprof_named_reader events;
    size_t depth; /* zones open, which are stack[0] to stack[depth - 1] */
    tprof_open_zone *stack;

    /* Private. */
    tprof_name_copy *names;
    size_t capacity;
    size_t quick_capacity; /* the same, or 0 if names are copied */
    uint64_t last_id;
} tprof_zone_reader;

/* `stack` has room for `capacity` levels; deeper nesting ends the reading with TPROF_TOO_DEEP.
 *
 * With `names` NULL, zones point at their names in the input. That must then stay in place, and a
 * name split between two pieces is TPROF_MISUSE. Otherwise `names` has `capacity` elements too, any
 * pieces will do, and a zone's name lasts until the next call. */
void tprof_zone_reader_init(tprof_zone_reader *reader, tprof_open_zone *stack, tprof_name_copy *names,
                            size_t capacity);

/* Returns TPROF_OK with the next zone, TPROF_NEED_INPUT, TPROF_DONE or what went wrong. */
tprof_status tprof_next_zone(tprof_zone_reader *reader, tprof_zone *zone);

/* Saves a place: `copy` goes on as `reader` would, on its own stack, given as to tprof_zone_reader_init.
 * `copy` may be `reader`, to move it to a larger stack. Returns TPROF_TOO_DEEP if the open zones do not
 * fit, or TPROF_MISUSE if only `reader` has `names`; nothing has then changed. */
tprof_status tprof_zone_reader_copy(tprof_zone_reader *copy, const tprof_zone_reader *reader,
                                    tprof_open_zone *stack, tprof_name_copy *names, size_t capacity);

#include "internal/zones_inline.h"

TPROF_END_DECLS

#endif
