#include <tprof/framing.h>

void tprof_framing_init(tprof_framing *framing)
{
    *framing = (tprof_framing){.status = TPROF_OK, .piece = TPROF_MORE_FOLLOWS};
}

static tprof_status stop_framing(tprof_framing *framing, tprof_status status, uint64_t offset)
{
    framing->offset = offset;
    return framing->status = status;
}

void tprof_framing_feed(tprof_framing *framing, const void *bytes, size_t size, tprof_piece piece)
{
    if (framing->status == TPROF_OK && (framing->left != 0 || framing->piece == TPROF_LAST_PIECE))
        framing->status = TPROF_MISUSE;
    framing->at = (const uint8_t *)bytes;
    framing->left = size;
    framing->piece = piece;
}

static void skip_bytes(tprof_framing *framing, size_t size)
{
    framing->at += size;
    framing->left -= size;
    framing->offset += size;
}

/* What is wrong with the last span, if the input ends after it. TPROF_TRUNCATED_CHUNK if only that. */
static tprof_status check_delivery(const tprof_framing *framing, const tprof_decoder *decoder)
{
    if (decoder->status != TPROF_OK || decoder->carried == 0)
        return decoder->status;
    tprof_event event;
    return tprof_read_chunk_event(decoder->carry, decoder->carried,
                                  (uint64_t)decoder->carried + framing->body_left, decoder->time, &event);
}

static void take_header_byte(tprof_framing *framing)
{
    framing->header_bytes[framing->header_size++] = framing->at[0];
    skip_bytes(framing, 1);
}

/* Gathers a header, and returns what it is if the input ends there. */
static tprof_status read_header(tprof_framing *framing)
{
    if (framing->header_size == 0)
        framing->header_offset = framing->offset;
    framing->decoder = NULL;
    while (framing->header_size < TPROF_CHUNK_HEADER_SIZE && framing->left > 0)
        take_header_byte(framing);
    if (tprof_read_chunk_header(framing->header_bytes, framing->header_size, &framing->header) ==
        TPROF_ZERO_TAIL) {
        while (framing->left > 0 && framing->at[0] == 0)
            skip_bytes(framing, 1);
        if (framing->left > 0)
            take_header_byte(framing);
    }
    return tprof_read_chunk_header(framing->header_bytes, framing->header_size, &framing->header);
}

/* For a status that more input might change. */
static tprof_status stop_or_wait(tprof_framing *framing, tprof_status status, uint64_t offset)
{
    return framing->piece == TPROF_LAST_PIECE ? stop_framing(framing, status, offset) : TPROF_NEED_INPUT;
}

tprof_status tprof_next_span(tprof_framing *framing, tprof_span *span)
{
    if (framing->status != TPROF_OK)
        return framing->status;
    const tprof_decoder *decoder = framing->decoder;
    tprof_status status = decoder != NULL ? check_delivery(framing, decoder) : TPROF_OK;
    if (status != TPROF_OK && status != TPROF_TRUNCATED_CHUNK)
        return stop_framing(framing, status, decoder->offset);
    if (framing->body_left == 0) {
        status = read_header(framing);
        if (status == TPROF_DONE || status == TPROF_ZERO_TAIL || status == TPROF_TRUNCATED_CHUNK)
            return stop_or_wait(framing, status, framing->header_offset);
        if (status != TPROF_OK)
            return stop_framing(framing, status, framing->header_offset);
        framing->header_size = 0;
        framing->body_left = framing->header.body_size;
    }
    if (framing->left == 0)
        return stop_or_wait(framing, TPROF_TRUNCATED_CHUNK,
                            framing->decoder != NULL ? framing->decoder->offset : framing->offset);

    span->thread = framing->header.thread;
    span->opens_chunk = framing->body_left == framing->header.body_size;
    span->offset = framing->offset;
    span->bytes = framing->at;
    span->size = framing->left < framing->body_left ? framing->left : framing->body_left;
    framing->body_left -= (uint32_t)span->size;
    skip_bytes(framing, span->size);
    return TPROF_OK;
}

void tprof_framing_deliver(tprof_framing *framing, const tprof_span *span, tprof_decoder *decoder)
{
    if (span->opens_chunk)
        decoder->offset = span->offset;
    tprof_decoder_feed(decoder, span->bytes, span->size, TPROF_MORE_FOLLOWS);
    framing->decoder = decoder;
}
