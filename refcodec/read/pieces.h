/* The careful way through input in pieces, in two halves, for readers that must see an event before they
 * take it. */
#ifndef TPROF_READ_PIECES_H
#define TPROF_READ_PIECES_H

#include <tprof/decoder.h>

/* Asks the reference for the next event. Returns as tprof_decode does. */
tprof_status tprof_internal_peek(tprof_decoder *decoder, tprof_event *event);

/* Moves past that event, and lets the fast loop go on from there. */
void tprof_internal_accept(tprof_decoder *decoder, const tprof_event *event);

/* The bytes of the piece that are still to be read. */
static inline size_t tprof_bytes_left(const tprof_decoder *decoder)
{
    return (size_t)(decoder->end - decoder->at);
}

#endif
