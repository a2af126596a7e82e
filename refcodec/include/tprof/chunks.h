/* A list of chunks that may grow while it is read, and slices of it.
 *
 *     tprof_chunk storage[64];
 *     tprof_chunk_list list;
 *     tprof_chunk_list_init(&list, storage, 64);
 *     tprof_chunk_list_add(&list, bytes, size);
 *
 *     tprof_slice slice = tprof_slice_all(&list);
 *     tprof_decoder decoder;
 *     tprof_decoder_init(&decoder);
 *     while (tprof_slice_next_event(&slice, &decoder, &event) == TPROF_OK)
 *         use(&event);
 *
 * The status TPROF_NEED_INPUT means that the reader has caught up: add a chunk, or close the list, and
 * call again. The chunks joined are one stream, so zones span them and offsets count through them.
 * Nothing is copied, and nothing locked: the bytes stay in place, and threads must take turns.
 * To save a place, copy the slice together with its reader. */
#ifndef TPROF_CHUNKS_H
#define TPROF_CHUNKS_H

#include "variables.h"
#include "zones.h"

TPROF_BEGIN_DECLS

typedef struct tprof_chunk {
    const uint8_t *bytes;
    size_t size;
    uint64_t offset;      /* of its first byte in the stream */
    uint64_t time_before; /* of the last event before it */
    uint64_t last_time;   /* of its own last event */
} tprof_chunk;

typedef struct tprof_chunk_list {
    tprof_chunk *chunks;
    size_t count;
    uint64_t size;      /* of all chunks together */
    uint64_t last_time; /* of the last event */

    /* Private. */
    size_t capacity;
    bool is_closed;
} tprof_chunk_list;

void tprof_chunk_list_init(tprof_chunk_list *list, tprof_chunk *storage, size_t capacity);

/* Checks a chunk of whole events and appends it. Time runs on from the chunk before, unless it opens
 * with a checkpoint. A refusal leaves the list as it was: TPROF_TIME_BACKWARD or another error class,
 * TPROF_FULL, or TPROF_MISUSE once the list is closed. An empty chunk is accepted and takes no room. */
tprof_status tprof_chunk_list_add(tprof_chunk_list *list, const void *bytes, size_t size);

/* Moves the list to other storage, or returns TPROF_FULL. Its slices stay good. */
tprof_status tprof_chunk_list_move(tprof_chunk_list *list, tprof_chunk *storage, size_t capacity);

/* Says that no chunk follows, so that readers finish and open zones are delivered. */
void tprof_chunk_list_close(tprof_chunk_list *list);

/* A part of a list, and a place in that part. All of it is private. */
typedef struct tprof_slice {
    const tprof_chunk_list *list;
    size_t next_chunk;
    uint64_t start_time, end_time;
    uint64_t start_offset, end_offset;
} tprof_slice;

tprof_slice tprof_slice_all(const tprof_chunk_list *list);

/* The events with start <= time < end, in ticks, found by binary search over the chunks and over the
 * checkpoints in one. The range may lie in chunks that are yet to come. */
tprof_slice tprof_slice_by_time(const tprof_chunk_list *list, uint64_t start, uint64_t end);

/* The events from the zone's ZoneStart to its ZoneEnd, and no others of the same ticks. The zone
 * came from a slice of this list. */
tprof_slice tprof_slice_of_zone(const tprof_chunk_list *list, const tprof_zone *zone);

/* Each returns what the reader's own function does, and feeds it as needed. Give each slice a fresh
 * reader. Times and offsets are the stream's; zone IDs and levels start afresh. */
tprof_status tprof_slice_next_event(tprof_slice *slice, tprof_decoder *decoder, tprof_event *event);
tprof_status tprof_slice_next_zone(tprof_slice *slice, tprof_zone_reader *reader, tprof_zone *zone);
tprof_status tprof_slice_next_variable(tprof_slice *slice, tprof_named_reader *reader,
                                       tprof_variable *variable);

TPROF_END_DECLS

#endif
