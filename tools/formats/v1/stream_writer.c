#include "v1.h"

#include <stdlib.h>
#include <tprof/narrow.h>

/* With the checkpoint that opens a piece. */
enum { EVENT_ROOM = TPROF_CHECKPOINT_SIZE + TPROF_NARROWED_ROOM };

stream_writer *stream_writer_new(const name_table *names, bool opens_pieces_with_checkpoints)
{
    stream_writer *writer = allocate(1, sizeof *writer);
    writer->names = names;
    writer->opens_pieces_with_checkpoints = opens_pieces_with_checkpoints;
    tprof_encoder_init(&writer->encoder, NULL, 0);
    return writer;
}

void stream_writer_free(stream_writer *writer)
{
    if (writer != NULL)
        free(writer->piece.buffer);
    free(writer);
}

static void write_event(stream_writer *writer, uint64_t time, const capture_event *event)
{
    tprof_encoder *encoder = &writer->encoder;
    name_text name = event_label(writer->names, event);
    tprof2_event request = event_to_version2(event);
    request.name.text = (tprof2_text){name.bytes, name.size};
    /* A zone that was open stays open. Its reader ends it at the last event, which must be this late. */
    if (event->kind == EVENT_ZONE_END && (event->flags & EVENT_UNFINISHED)) {
        if (time == encoder->time)
            return;
        request.kind = TPROF2_HEARTBEAT;
    }
    bool opens_piece = writer->piece.used == 0 && writer->opens_pieces_with_checkpoints;
    tprof_encoder_continue_in(encoder, output_reserve(&writer->piece, EVENT_ROOM), EVENT_ROOM);
    if (opens_piece && request.kind != TPROF2_HEARTBEAT)
        tprof_encode_checkpoint(encoder, time);
    tprof_narrowing done = tprof_encode_narrowed(encoder, time, &request);
    if (done.has_repaired_name)
        count_loss("names cut to 255 bytes or at a NUL, or written as " TPROF_MISSING_NAME " if empty", 1);
    if (done.has_narrowed_value)
        count_loss("64-bit values rounded to a 32-bit float", 1);
    if (event->flags & EVENT_HAS_CPU_TIME)
        count_loss("CPU times of frames left out", 1);
    if (event->kind == EVENT_SPAN)
        count_if_unfinished(event);
    if (encoder->status != TPROF_OK)
        die("the encoder refused an event: %s", tprof_describe_status(encoder->status)->advice);
    writer->piece.used += encoder->used;
}

/* Totals add up, so an amount over 32 bits is written in parts. The limit is over an hour of waiting. */
static void write_in_parts(stream_writer *writer, uint64_t time, capture_event part)
{
    const uint64_t most = UINT64_C(1024) * UINT32_MAX;
    count_loss("totals cut to 1024 parts of 32 bits", part.value.as_uint > most);
    for (uint64_t left = part.value.as_uint < most ? part.value.as_uint : most; left > 0;
         left -= part.value.as_uint) {
        part.value.as_uint = left < UINT32_MAX ? left : UINT32_MAX;
        write_event(writer, time, &part);
    }
}

size_t stream_writer_add(stream_writer *writer, const capture_event *events, size_t count)
{
    size_t taken = 0;
    for (; taken < count && !stream_writer_is_full(writer); taken++) {
        const capture_event *event = &events[taken];
        uint64_t time = narrow_time(event->time);
        if ((event->kind == EVENT_WAIT || event->kind == EVENT_DROPPED) && event->value.as_uint > UINT32_MAX)
            write_in_parts(writer, time, *event);
        else
            write_event(writer, time, event);
    }
    return taken;
}
