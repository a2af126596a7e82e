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

/* What the decoder made of the last span. */
static tprof_status check_delivery(const tprof_framing *framing, const tprof_decoder *decoder)
{
    if (decoder->status != TPROF_OK)
        return decoder->status;
    /* The decoder holds zeros back as a possible zero tail, which a chunk cannot have. */
    if (decoder->carried >= 2 && decoder->carry[0] == 0 && decoder->carry[1] == 0)
        return TPROF_UNMARKED_GROUP;
    if (decoder->carried > 0 && framing->body_left == 0)
        return TPROF_SPLIT_EVENT;
    return TPROF_OK;
}

/* Adds a byte to the header. A header of zeros stays open, as it may be a zero tail. */
static tprof_status read_header_byte(tprof_framing *framing)
{
    uint8_t byte = framing->at[0];
    if (framing->header_size == 0) {
        framing->header = 0;
        framing->header_offset = framing->offset;
        framing->decoder = NULL;
    }
    skip_bytes(framing, 1);
    if (framing->header_size == TPROF_CHUNK_HEADER_SIZE)
        return byte == 0 ? TPROF_OK : TPROF_EMPTY_CHUNK;
    framing->header |= (uint64_t)byte << (8 * framing->header_size++);
    if ((uint32_t)framing->header >= TPROF_MAX_THREADS)
        return TPROF_THREAD_INDEX;
    if (framing->header_size < TPROF_CHUNK_HEADER_SIZE || framing->header == 0)
        return TPROF_OK;
    framing->header_size = 0;
    framing->body_left = (uint32_t)(framing->header >> 32);
    return framing->body_left == 0 ? TPROF_EMPTY_CHUNK : TPROF_OK;
}

static tprof_status end_input(tprof_framing *framing)
{
    if (framing->header_size > 0)
        return stop_framing(framing, framing->header == 0 ? TPROF_ZERO_TAIL : TPROF_TRUNCATED_CHUNK,
                            framing->header_offset);
    if (framing->body_left > 0)
        return stop_framing(framing, TPROF_TRUNCATED_CHUNK,
                            framing->decoder != NULL ? framing->decoder->offset : framing->offset);
    return stop_framing(framing, TPROF_DONE, framing->offset);
}

tprof_status tprof_next_span(tprof_framing *framing, tprof_span *span)
{
    if (framing->status != TPROF_OK)
        return framing->status;
    if (framing->decoder != NULL) {
        tprof_status status = check_delivery(framing, framing->decoder);
        if (status != TPROF_OK)
            return stop_framing(framing, status, framing->decoder->offset);
    }
    while (framing->body_left == 0 && framing->left > 0) {
        tprof_status status = read_header_byte(framing);
        if (status != TPROF_OK)
            return stop_framing(framing, status, framing->header_offset);
    }
    if (framing->left == 0)
        return framing->piece == TPROF_LAST_PIECE ? end_input(framing) : TPROF_NEED_INPUT;

    span->thread = (unsigned)(framing->header % TPROF_MAX_THREADS);
    span->opens_chunk = framing->body_left == framing->header >> 32;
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

void tprof_write_chunk_header(uint8_t *at, unsigned thread, uint32_t size)
{
    tprof_store_word(at, thread | (uint64_t)size << 32);
}
