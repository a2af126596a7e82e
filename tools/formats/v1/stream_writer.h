/* Turns one thread's events into a canonical stream, piece by piece, and counts what that loses. */
#ifndef TOOLS_FORMATS_V1_STREAM_WRITER_H
#define TOOLS_FORMATS_V1_STREAM_WRITER_H

#include "tools/capture/capture.h"
#include "tools/formats/common/backlog.h"

#include <tprof/encoder.h>

typedef struct stream_writer {
    output piece; /* in memory: whole events, each with its name */
    bool opens_pieces_with_checkpoints;

    /* Private. */
    const name_table *names;
    tprof_encoder encoder;
} stream_writer;

/* Checkpoints are what lets a reader seek. Without the option, only those of the input are written. */
stream_writer *stream_writer_new(const name_table *names, bool opens_pieces_with_checkpoints);
void stream_writer_free(stream_writer *writer);

/* Adds events until the piece is full, and returns how many it took. */
size_t stream_writer_add(stream_writer *writer, const capture_event *events, size_t count);

/* A full piece must be taken, and its `used` set to 0, before more is added. */
static inline bool stream_writer_is_full(const stream_writer *writer)
{
    return writer->piece.used >= PIECE_SIZE;
}

#endif
