#include "pieces.h"

void tprof_decoder_init(tprof_decoder *decoder)
{
    decoder->status = TPROF_OK;
    decoder->offset = 0;
    decoder->time = 0;
    decoder->reference_only = false;
    decoder->piece = TPROF_MORE_FOLLOWS;
    decoder->at = decoder->end = decoder->run_limit = (const uint8_t *)"";
    decoder->run_origin = 0;
    decoder->carried = 0;
}

tprof_status tprof_decoder_stop(tprof_decoder *decoder, tprof_status status)
{
    if (decoder->status == TPROF_OK)
        decoder->status = status;
    decoder->end = decoder->run_limit = decoder->at; /* the caller may now free the piece */
    return decoder->status;
}

void tprof_decoder_feed(tprof_decoder *decoder, const void *bytes, size_t size, tprof_piece piece)
{
    if (decoder->status != TPROF_OK || tprof_bytes_left(decoder) != 0 || decoder->piece == TPROF_LAST_PIECE) {
        tprof_decoder_stop(decoder, TPROF_MISUSE);
        return;
    }
    decoder->at = decoder->run_limit = size > 0 ? bytes : "";
    decoder->end = decoder->at + size;
    decoder->piece = piece;
}

bool tprof_decoder_holds_part(const tprof_decoder *decoder)
{
    return decoder->carried > 0;
}

/* Adds to the carried bytes as much of the piece as an event can need, and returns their number. */
static size_t gather(tprof_decoder *decoder)
{
    size_t size = decoder->carried;
    for (const uint8_t *at = decoder->at; at < decoder->end && size < TPROF_MAX_EVENT_SIZE; at++)
        decoder->carry[size++] = *at;
    return size;
}

static tprof_status read_across_pieces(tprof_decoder *decoder, tprof_event *event)
{
    size_t size = gather(decoder);
    /* The gathered bytes stand for the whole rest, unless they are zeros and it is not. */
    tprof_status rest = tprof_read_stream_event(decoder->at, tprof_bytes_left(decoder), 0, event);
    if (rest == TPROF_DONE || rest == TPROF_ZERO_TAIL)
        return tprof_read_stream_event(decoder->carry, size, decoder->time, event);
    return tprof_read_event(decoder->carry, size, decoder->time, event);
}

tprof_status tprof_internal_peek(tprof_decoder *decoder, tprof_event *event)
{
    if (decoder->status != TPROF_OK)
        return decoder->status;
    tprof_status status =
        decoder->carried > 0
            ? read_across_pieces(decoder, event)
            : tprof_read_stream_event(decoder->at, tprof_bytes_left(decoder), decoder->time, event);
    event->offset = decoder->offset;
    if (status == TPROF_OK)
        return TPROF_OK;
    bool more_may_change_it = status == TPROF_DONE || status == TPROF_TRUNCATED || status == TPROF_ZERO_TAIL;
    if (!more_may_change_it || decoder->piece == TPROF_LAST_PIECE)
        return tprof_decoder_stop(decoder, status);
    decoder->carried = gather(decoder);
    decoder->at = decoder->end;
    return TPROF_NEED_INPUT;
}

void tprof_internal_accept(tprof_decoder *decoder, const tprof_event *event)
{
    decoder->at += event->size - decoder->carried;
    decoder->carried = 0;
    decoder->offset += event->size;
    decoder->time = event->time;
    if (decoder->reference_only)
        return;
    decoder->run_limit = tprof_run_limit(decoder->at, tprof_bytes_left(decoder), decoder->time);
    decoder->run_origin = decoder->offset - (uintptr_t)decoder->at;
}

tprof_status tprof_decode_carefully(tprof_decoder *decoder, tprof_event *event)
{
    tprof_status status = tprof_internal_peek(decoder, event);
    if (status == TPROF_OK)
        tprof_internal_accept(decoder, event);
    return status;
}

tprof_status(tprof_decode)(tprof_decoder *decoder, tprof_event *event)
{
    return tprof_step_fast(decoder, false, event) ? TPROF_OK : tprof_decode_carefully(decoder, event);
}
