/* The naming rule, NAME-2. */
#include "pieces.h"

void tprof_named_reader_init(tprof_named_reader *reader)
{
    tprof_decoder_init(&reader->decoder);
    reader->is_waiting = false;
}

/* A piece opens with the fast loop shut, so an event that waits for its name always comes back here. */
tprof_status tprof_next_named_carefully(tprof_named_reader *reader, tprof_event *event)
{
    if (reader->is_waiting) {
        *event = reader->waiting;
    } else {
        tprof_status status = tprof_decode_carefully(&reader->decoder, event);
        if (status != TPROF_OK || !tprof_takes_name(event->id))
            return status;
    }
    tprof_event next;
    tprof_status status = tprof_internal_peek(&reader->decoder, &next);
    reader->is_waiting = status == TPROF_NEED_INPUT;
    if (reader->is_waiting) {
        reader->waiting = *event;
        return TPROF_NEED_INPUT;
    }
    if (status == TPROF_OK && tprof_is_name(&next)) {
        tprof_internal_accept(&reader->decoder, &next);
        event->text = next.text;
        event->text_size = next.text_size;
    }
    return TPROF_OK; /* the end, or a fault, sticks until the next call */
}

tprof_status(tprof_next_named)(tprof_named_reader *reader, tprof_event *event)
{
    return tprof_next_named_inline(reader, event);
}
