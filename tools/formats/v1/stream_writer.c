#include "v1.h"

#include "tools/base/memory.h"
#include "tools/formats/common/common.h"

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

static tprof2_event as_request(const capture_event *event, name_text text)
{
    static const tprof2_kind kinds[EVENT_KIND_COUNT] = {[EVENT_CHECKPOINT] = TPROF2_HEARTBEAT,
                                                        [EVENT_ZONE_START] = TPROF2_ZONE_START,
                                                        [EVENT_ZONE_END] = TPROF2_ZONE_END,
                                                        [EVENT_INFO] = TPROF2_HEARTBEAT,
                                                        [EVENT_VARIABLE] = TPROF2_VALUE,
                                                        [EVENT_THREAD_NAME] = TPROF2_THREAD_NAME,
                                                        [EVENT_MARK] = TPROF2_MARK,
                                                        [EVENT_WAIT] = TPROF2_WAIT,
                                                        [EVENT_DROPPED] = TPROF2_DROPPED,
                                                        [EVENT_SPAN] = TPROF2_SPAN,
                                                        [EVENT_FRAME] = TPROF2_FRAME};
    static const tprof2_type types[] = {[VALUE_INT] = TPROF2_INT,
                                        [VALUE_UINT] = TPROF2_UINT,
                                        [VALUE_FLOAT] = TPROF2_FLOAT,
                                        [VALUE_DOUBLE] = TPROF2_DOUBLE};
    tprof2_event request = {.kind = kinds[event->kind],
                            .name.text = {text.bytes, text.size},
                            .number = event->value.as_uint,
                            .reason = event->type};
    if (event->kind == EVENT_VARIABLE)
        request.type = types[event->type];
    if (request.type == TPROF2_FLOAT)
        request.number = event->value.float_bits;
    return request;
}

static void write_event(stream_writer *writer, uint64_t time, const capture_event *event)
{
    tprof_encoder *encoder = &writer->encoder;
    tprof2_event request = as_request(event, event_label(writer->names, event));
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
