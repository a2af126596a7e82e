/* Seeking: finds a checkpoint from any offset or time, without reading from the start.
 *
 *     tprof_checkpoint found;
 *     if (tprof_seek_backward(bytes, size, size / 2, &found)) {
 *         tprof_decoder_init(&decoder);
 *         decoder.offset = found.offset;
 *         tprof_decoder_feed(&decoder, bytes + found.offset, size - found.offset, TPROF_LAST_PIECE);
 *     }
 *
 * On a valid stream, with or without a zero tail, the result is the one that a read from the start
 * gives, even if names hold bytes that pass for checkpoints. A seek usually reads a kilobyte more than
 * the distance it moves. On any bytes it stays within them and takes linear time at worst, but it
 * cannot see damage in what it skips. */
#ifndef TPROF_SEEK_H
#define TPROF_SEEK_H

#include "format.h"

TPROF_BEGIN_DECLS

typedef struct tprof_checkpoint {
    uint64_t offset; /* of its ID byte */
    uint64_t time;   /* in ticks */
} tprof_checkpoint;

/* `bytes` starts at an event. Each returns false, and leaves `found` alone, if there is no such
 * checkpoint. An offset beyond the end counts as the end. */

/* The first checkpoint whose ID byte is at or after `offset`. */
bool tprof_seek_forward(const void *bytes, size_t size, size_t offset, tprof_checkpoint *found);

/* The last checkpoint whose ID byte is at or before `offset`. */
bool tprof_seek_backward(const void *bytes, size_t size, size_t offset, tprof_checkpoint *found);

/* The last checkpoint earlier than `time`, by binary search. Every event from `time` on lies after it. */
bool tprof_seek_time(const void *bytes, size_t size, uint64_t time, tprof_checkpoint *found);

/* For a stream that is not all in memory. `window` is any run of a valid stream's bytes; this finds
 * an offset in it where an event is sure to start, as a rule within the first kilobyte. It returns
 * false if the window alone proves none. */
bool tprof_find_event(const void *window, size_t size, size_t *offset);

TPROF_END_DECLS

#endif
