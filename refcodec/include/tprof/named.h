/* The naming rule: events, with each ZoneStart and Variable joined to the Info that names it.
 * The zone and variable readers stand on this. Feed `decoder` as decoder.h describes. */
#ifndef TPROF_NAMED_H
#define TPROF_NAMED_H

#include "decoder.h"

typedef struct tprof_named_reader {
    tprof_decoder decoder;

    /* Private. */
    bool is_waiting; /* the piece ended where `waiting` might get its name */
    tprof_event waiting;
} tprof_named_reader;

/* Whether `event` is the name of a ZoneStart or Variable that comes directly before it. */
TPROF_INLINE bool tprof_is_name(const tprof_event *event)
{
    return event->id == TPROF_INFO && event->gap == 0;
}

TPROF_INLINE void tprof_named_reader_init(tprof_named_reader *reader)
{
    tprof_decoder_init(&reader->decoder);
    reader->is_waiting = false;
}

/* Answers as tprof_decode does. A ZoneStart or Variable has its name in `text`, or NULL there if it
 * has none. An Info that is delivered names nothing. */
TPROF_INLINE tprof_status tprof_next_named(tprof_named_reader *reader, tprof_event *event)
{
    if (TPROF_UNLIKELY(reader->is_waiting)) {
        *event = reader->waiting;
        reader->is_waiting = false;
    } else {
        tprof_status status = tprof_peek(&reader->decoder, event);
        if (TPROF_UNLIKELY(status != TPROF_OK))
            return status;
        tprof_accept(&reader->decoder, event);
        if (!tprof_takes_name(event->id))
            return TPROF_OK;
    }
    event->text = NULL;
    event->text_size = 0;

    tprof_event next;
    tprof_status status = tprof_peek(&reader->decoder, &next);
    if (TPROF_UNLIKELY(status == TPROF_NEED_INPUT)) {
        reader->waiting = *event;
        reader->is_waiting = true;
        return TPROF_NEED_INPUT;
    }
    if (status == TPROF_OK && tprof_is_name(&next)) {
        tprof_accept(&reader->decoder, &next);
        event->text = next.text;
        event->text_size = next.text_size;
    }
    return TPROF_OK; /* the end, or a fault, sticks until the next call */
}

#endif
