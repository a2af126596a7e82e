/* Encodes events as a decoder or a listing gives them, where a name is an event of its own.
 * It refuses as the encoder does; the refusal and the bytes are in `encoder`. */
#ifndef TPROF_EVENT_WRITER_H
#define TPROF_EVENT_WRITER_H

#include "encoder.h"

TPROF_BEGIN_DECLS

typedef struct tprof_event_writer {
    tprof_encoder encoder;

    /* Private. */
    bool is_waiting; /* `waiting` is held back until its name arrives */
    tprof_event waiting;
} tprof_event_writer;

void tprof_event_writer_init(tprof_event_writer *writer, void *buffer, size_t capacity);

/* Uses the event's ID, time and payload. After TPROF_FULL and tprof_encoder_continue_in, write the
 * same event again. */
tprof_status tprof_write_event(tprof_event_writer *writer, const tprof_event *event);

/* Refuses a last event that still lacks its name. */
tprof_status tprof_event_writer_finish(tprof_event_writer *writer);

TPROF_END_DECLS

#endif
