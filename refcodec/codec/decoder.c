#include <tprof/decoder.h>

void tprof_decoder_init(tprof_decoder *decoder)
{
    decoder->status = TPROF_OK;
    decoder->offset = 0;
    decoder->time = 0;
    decoder->at = NULL;
    decoder->left = 0;
    decoder->carried = 0;
    decoder->piece = TPROF_MORE_FOLLOWS;
}

tprof_status tprof_decoder_stop(tprof_decoder *decoder, tprof_status status)
{
    if (decoder->status == TPROF_OK)
        decoder->status = status;
    decoder->left = 0; /* sends every later call to the edge, where the status is checked */
    return decoder->status;
}

void tprof_decoder_feed(tprof_decoder *decoder, const void *bytes, size_t size, tprof_piece piece)
{
    if (decoder->status != TPROF_OK || decoder->left != 0 || decoder->piece == TPROF_LAST_PIECE) {
        tprof_decoder_stop(decoder, TPROF_MISUSE);
        return;
    }
    decoder->at = (const uint8_t *)bytes;
    decoder->left = size;
    decoder->piece = piece;
}

static bool only_zeros(const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (bytes[i] != 0)
            return false;
    return true;
}

/* Handles the last events of a piece, one that spans pieces, the end and faults. */
tprof_status tprof_peek_at_edge(tprof_decoder *decoder, tprof_event *event)
{
    if (decoder->status != TPROF_OK)
        return decoder->status;
    if (decoder->carried == 0 &&
        tprof_read_event(decoder->at, decoder->left, decoder->time, event) == TPROF_OK)
        return TPROF_OK;
    size_t gathered = decoder->carried;
    for (size_t i = 0; i < decoder->left && gathered < TPROF_MAX_EVENT_SIZE; i++)
        decoder->carry[gathered++] = decoder->at[i];
    tprof_status status = tprof_read_event(decoder->carry, gathered, decoder->time, event);
    if (status == TPROF_OK)
        return TPROF_OK;

    /* Zeros are a faulty checkpoint only once some other byte follows them. */
    if (only_zeros(decoder->carry, gathered) && only_zeros(decoder->at, decoder->left))
        status = gathered == 0 ? TPROF_DONE : TPROF_ZERO_TAIL;
    else if (status != TPROF_TRUNCATED)
        return tprof_decoder_stop(decoder, status);
    if (decoder->piece == TPROF_LAST_PIECE)
        return tprof_decoder_stop(decoder, status);
    decoder->carried = gathered;
    decoder->left = 0;
    return TPROF_NEED_INPUT;
}

tprof_status tprof_decode_at_edge(tprof_decoder *decoder, tprof_event *event)
{
    event->offset = decoder->offset;
    tprof_status status = tprof_peek_at_edge(decoder, event);
    if (status == TPROF_OK)
        tprof_accept(decoder, event);
    return status;
}

tprof_status(tprof_decode)(tprof_decoder *decoder, tprof_event *event)
{
    return tprof_decode_inline(decoder, event);
}
