/* The naming rule: events, with each ZoneStart and Variable joined to the Info that names it.
 * The zone and variable readers stand on this. Feed `decoder` as decoder.h describes. */
#ifndef TPROF_NAMED_H
#define TPROF_NAMED_H

#include "../decoder.h"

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

/* Room for any event and its name. */
#define TPROF_NAMED_EVENT_ROOM ((size_t)2 * TPROF_MAX_EVENT_SIZE)

/* After the head of a zone event at `at`, reads a ZoneStart's name with no branch on whether it is one.
 * The event's size then takes in the name. Answers false if the name is not there in its canonical form. */
TPROF_INLINE bool tprof_read_zone_name(const uint8_t *at, tprof_event *event)
{
    size_t if_start = 0 - ((size_t)at[0] & TPROF_ZONE_START);
    size_t head_size = event->size;
    event->text = NULL;
    event->text_size = 0;
    tprof_read_info(at + head_size + 1, TPROF_MAX_EVENT_SIZE, true, event);
    event->text_size &= if_start;
    event->size = head_size + (2 & if_start) + event->text_size;
    return TPROF_LIKELY((((size_t)at[head_size] - TPROF_INFO) & if_start) == 0);
}

/* The step that fast readers live on: a ZoneEnd, or a ZoneStart with its name. TPROF_NAMED_EVENT_ROOM
 * bytes must be there. Anything else, valid or not, is answered with false and left to the general way. */
TPROF_INLINE bool tprof_read_zone_event(const uint8_t *at, uint64_t time, tprof_event *event)
{
    return TPROF_LIKELY(tprof_is_zone_event(at[0])) &&
           TPROF_LIKELY(tprof_read_head(at, TPROF_MAX_EVENT_SIZE, time, event) == TPROF_OK) &&
           tprof_read_zone_name(at, event);
}

/* Whether the reader may take that step, and then tprof_accept its event. */
TPROF_INLINE bool tprof_may_step_fast(const tprof_named_reader *reader)
{
    return TPROF_LIKELY(!reader->is_waiting) && tprof_has_room(&reader->decoder, TPROF_NAMED_EVENT_ROOM);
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
