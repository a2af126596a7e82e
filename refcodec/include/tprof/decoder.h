/* The reference decoder: a pull iterator over the events of one stream.
 *
 *     tprof_decoder decoder;
 *     tprof_decoder_init(&decoder);
 *     tprof_decoder_feed(&decoder, bytes, size, TPROF_LAST_PIECE);
 *     tprof_event event;
 *     while (tprof_decode(&decoder, &event) == TPROF_OK)
 *         use(&event);
 *     if (decoder.status != TPROF_DONE)
 *         report(tprof_describe_status(decoder.status), decoder.offset);
 *
 * Input may also come in pieces, split at any byte, with the same result: feed another whenever the
 * answer is TPROF_NEED_INPUT.
 *
 * On any bytes it reads only what it was fed, takes time linear in that, and delivers nothing from
 * the faulty event on. Copy the struct to save a place. */
#ifndef TPROF_DECODER_H
#define TPROF_DECODER_H

#include "internal/decode_steps.h"

TPROF_BEGIN_DECLS

typedef enum tprof_piece { TPROF_MORE_FOLLOWS, TPROF_LAST_PIECE } tprof_piece;

typedef struct tprof_decoder {
    uint64_t offset;     /* of the next event, or of the faulty one */
    uint64_t time;       /* of the last event delivered */
    tprof_status status; /* TPROF_OK until the end or a fault, which then sticks */

    /* Private. */
    tprof_piece piece;
    const uint8_t *at;
    size_t left;
    size_t carried; /* bytes of an event that began in an earlier piece */
    uint8_t carry[TPROF_MAX_EVENT_SIZE];
} tprof_decoder;

void tprof_decoder_init(tprof_decoder *decoder);

/* The piece must stay in place until TPROF_NEED_INPUT asks for the next. Feeding before that, or
 * after the last piece, makes the status TPROF_MISUSE. */
void tprof_decoder_feed(tprof_decoder *decoder, const void *bytes, size_t size, tprof_piece piece);

/* Answers TPROF_OK with the next event, TPROF_NEED_INPUT, TPROF_DONE or an error class. An Info's text
 * points into the piece. If the event spans pieces it points into the decoder, until the next call. */
tprof_status tprof_decode(tprof_decoder *decoder, tprof_event *event);

/* The two halves of tprof_decode, for readers that must see an event before they take it. */

tprof_status tprof_peek_at_edge(tprof_decoder *decoder, tprof_event *event);

/* Whether the next `size` bytes all lie in the current piece. */
TPROF_INLINE bool tprof_has_room(const tprof_decoder *decoder, size_t size)
{
    return TPROF_LIKELY(decoder->carried == 0) && TPROF_LIKELY(decoder->left >= size);
}

/* Away from the edges any event fits, so the steps' tests for the end of the input fold away. */
TPROF_INLINE bool tprof_peek_within(const tprof_decoder *decoder, tprof_event *event)
{
    event->offset = decoder->offset;
    return tprof_has_room(decoder, TPROF_MAX_EVENT_SIZE) &&
           TPROF_LIKELY(tprof_read_event(decoder->at, TPROF_MAX_EVENT_SIZE, decoder->time, event) ==
                        TPROF_OK);
}

TPROF_INLINE tprof_status tprof_peek(tprof_decoder *decoder, tprof_event *event)
{
    return tprof_peek_within(decoder, event) ? TPROF_OK : tprof_peek_at_edge(decoder, event);
}

TPROF_INLINE void tprof_accept(tprof_decoder *decoder, const tprof_event *event)
{
    size_t from_piece = event->size - decoder->carried;
    decoder->at += from_piece;
    decoder->left -= from_piece;
    decoder->carried = 0;
    decoder->offset += event->size;
    decoder->time = event->time;
}

/* Inlined, the fields that a caller does not use cost nothing. The function remains for other languages,
 * and for a program that defines TPROF_SMALL_CODE. */
#ifndef TPROF_SMALL_CODE
#define tprof_decode(decoder, event) tprof_decode_inline(decoder, event)
#endif

tprof_status tprof_decode_at_edge(tprof_decoder *decoder, tprof_event *event);

TPROF_INLINE tprof_status tprof_decode_inline(tprof_decoder *decoder, tprof_event *event)
{
    /* Or a compiler would warn the caller of the fields that this event lacks. */
    static const tprof_event blank = {0, 0, 0, NULL, 0, 0, 0, TPROF_INT, TPROF_CHECKPOINT, 0};
    *event = blank;
    if (tprof_peek_within(decoder, event)) {
        tprof_accept(decoder, event);
        return TPROF_OK;
    }
    tprof_event at_edge; /* so that the caller's can stay in registers */
    tprof_status status = tprof_decode_at_edge(decoder, &at_edge);
    *event = at_edge;
    return status;
}

/* Ends the reading with `status`, unless it has ended already. Answers the status that holds. */
tprof_status tprof_decoder_stop(tprof_decoder *decoder, tprof_status status);

TPROF_END_DECLS

#endif
