/* The multi-thread framing: takes the chunks apart, and hands each to its thread's decoder.
 *
 *     tprof_framing framing;
 *     tprof_framing_init(&framing);
 *     tprof_framing_feed(&framing, bytes, size, TPROF_LAST_PIECE);
 *     tprof_span span;
 *     while (tprof_next_span(&framing, &span) == TPROF_OK) {
 *         tprof_framing_deliver(&framing, &span, &decoders[span.thread]);
 *         while (tprof_decode(&decoders[span.thread], &event) == TPROF_OK)
 *             use(span.thread, &event);
 *     }
 *     if (framing.status != TPROF_DONE)
 *         report(tprof_describe_status(framing.status), framing.offset);
 *
 * A decoder's fault becomes the framing's, and all offsets count from the start of the file. When
 * the framing has ended, tprof_decoder_stop on each decoder lets zone readers close their open zones.
 * It takes pieces split at any byte and is safe on any bytes. A byte count reserves no memory. */
#ifndef TPROF_FRAMING_H
#define TPROF_FRAMING_H

#include "decoder.h"
#include "span.h"

TPROF_BEGIN_DECLS

typedef struct tprof_framing {
    tprof_status status; /* TPROF_OK until the end or a fault, which then sticks */
    uint64_t offset;     /* of the next byte, or of the fault */

    /* Private. */
    const uint8_t *at;
    size_t left;
    tprof_piece piece;
    uint8_t header_bytes[TPROF_CHUNK_HEADER_SIZE + 1]; /* with room for what follows eight zeros */
    size_t header_size;
    uint64_t header_offset;
    tprof_chunk_header header;
    uint32_t body_left;
    const tprof_decoder *decoder;
} tprof_framing;

void tprof_framing_init(tprof_framing *framing);

/* Follows the rules of tprof_decoder_feed. */
void tprof_framing_feed(tprof_framing *framing, const void *bytes, size_t size, tprof_piece piece);

/* Returns TPROF_OK with the next span, TPROF_NEED_INPUT, TPROF_DONE or an error class. */
tprof_status tprof_next_span(tprof_framing *framing, tprof_span *span);

/* Feeds the span to its thread's decoder. Read that dry before the next span. A span that is not
 * delivered is skipped unchecked. */
void tprof_framing_deliver(tprof_framing *framing, const tprof_span *span, tprof_decoder *decoder);

TPROF_END_DECLS

#endif
