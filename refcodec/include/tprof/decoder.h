/* The decoder: a pull iterator over the events of one stream.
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
 * Input may also come in pieces, split at any byte, with the same result: feed another whenever a call
 * returns TPROF_NEED_INPUT.
 *
 * On any bytes it reads only what it was fed, takes time linear in that, and delivers nothing from
 * the faulty event on. Copy the struct to save a place. A fast loop takes the usual events, and the
 * reference (reference.h) all others. */
#ifndef TPROF_DECODER_H
#define TPROF_DECODER_H

#include "internal/fast_loop.h"
#include "reference.h"

TPROF_BEGIN_DECLS

typedef enum tprof_piece { TPROF_MORE_FOLLOWS, TPROF_LAST_PIECE } tprof_piece;

typedef struct tprof_decoder {
    /* To start in the middle of a stream, set these two before a feed. */
    uint64_t offset; /* of the next event, or of the faulty one */
    uint64_t time;   /* of the last event delivered */

    tprof_status status; /* TPROF_OK until the end or a fault, which then sticks */
    bool reference_only; /* set it before the first feed, and no reader uses the fast loop */

    /* Private. */
    tprof_piece piece;
    const uint8_t *at;
    const uint8_t *end;
    const uint8_t *run_limit; /* `at` or less while the fast loop may not run */
    uint64_t run_origin;      /* `offset` less the address `at` */
    size_t carried;           /* bytes of an event that began in an earlier piece */
    uint8_t carry[TPROF_MAX_EVENT_SIZE];
} tprof_decoder;

void tprof_decoder_init(tprof_decoder *decoder);

/* The piece must stay in place until TPROF_NEED_INPUT asks for the next. Feeding before that, or
 * after the last piece, makes the status TPROF_MISUSE. */
void tprof_decoder_feed(tprof_decoder *decoder, const void *bytes, size_t size, tprof_piece piece);

/* Returns TPROF_OK with the next event, TPROF_NEED_INPUT, TPROF_DONE or an error class. An Info's text
 * points into the piece. If the event spans pieces it points into the decoder, until the next call. */
tprof_status tprof_decode(tprof_decoder *decoder, tprof_event *event);

/* Whether the next event began in an earlier piece. */
bool tprof_decoder_holds_part(const tprof_decoder *decoder);

/* Ends the reading with `status`, unless it has ended already. Returns the status that holds. */
tprof_status tprof_decoder_stop(tprof_decoder *decoder, tprof_status status);

/* A decoder that joins each ZoneStart and Variable to the Info that names it. The zone and variable
 * readers stand on this. Feed its `decoder`. */
typedef struct tprof_named_reader {
    tprof_decoder decoder;

    /* Private. */
    bool is_waiting; /* the piece ended where `waiting` might get its name */
    tprof_event waiting;
} tprof_named_reader;

void tprof_named_reader_init(tprof_named_reader *reader);

/* Returns as tprof_decode does. A ZoneStart or Variable has its name in `text`, or NULL there if it has
 * none. An Info that is delivered names nothing.
 *
 * A loop that stores many events is faster with the fast loop's state in a local variable:
 *
 *     tprof_run run = tprof_begin_run(&reader->decoder);
 *     while (has_room() && tprof_run_named(&run, &event))
 *         store(&event);                          a ZoneStart or ZoneEnd, with no offset
 *     tprof_end_run(&reader->decoder, &run);
 *     status = tprof_next_named(reader, &event);  whatever stopped the run */
tprof_status tprof_next_named(tprof_named_reader *reader, tprof_event *event);

#include "internal/decoder_inline.h"

TPROF_END_DECLS

#endif
