#include "stream_writer.h"

#include "tools/formats/export.h"

#include "tools/base/memory.h"
#include "tools/capture/narrow.h"

#include <stdlib.h>

/* One event makes at most a checkpoint and three requests: a reserved zone around a variable. */
enum { EVENT_ROOM = TPROF_CHECKPOINT_SIZE + 3 * TPROF_MAX_REQUEST_SIZE };

typedef struct stored_name {
    const void *bytes;
    size_t size;
    uint8_t repaired[TPROF_MAX_NAME];
} stored_name;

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

static void store_name(stored_name *name, const char *prefix, name_text text)
{
    size_t prefix_size = strlen(prefix);
    size_t size = narrow_name_size(text.bytes, text.size, TPROF_MAX_NAME - prefix_size);
    bool has_nul = memchr(text.bytes, 0, size) != NULL;
    name->bytes = text.bytes;
    name->size = prefix_size + size;
    if (name->size == 0) {
        count_loss("empty names written as " STAND_IN_NAME, 1);
        name->bytes = STAND_IN_NAME;
        name->size = strlen(STAND_IN_NAME);
    } else if (has_nul || prefix_size > 0) {
        count_loss("names with ? written for a NUL", has_nul);
        uint8_t *at = mempcpy(name->repaired, prefix, prefix_size);
        for (size_t i = 0; i < size; i++)
            at[i] = text.bytes[i] != 0 ? text.bytes[i] : '?';
        name->bytes = name->repaired;
    }
}

static void write_start(tprof_encoder *encoder, uint64_t time, const char *prefix, name_text text)
{
    stored_name name;
    store_name(&name, prefix, text);
    tprof_encode_zone_start(encoder, time, name.bytes, name.size);
}

static void write_variable(tprof_encoder *encoder, uint64_t time, const capture_event *event, name_text text)
{
    stored_name name;
    store_name(&name, "", text);
    tprof_type type;
    uint32_t bits;
    narrow_value(event, &type, &bits);
    tprof_encode_variable(encoder, time, type, bits, name.bytes, name.size);
}

static void write_total(tprof_encoder *encoder, uint64_t time, const char *name, uint32_t amount)
{
    tprof_encode_zone_start(encoder, time, TPROF_META_ZONE, strlen(TPROF_META_ZONE));
    tprof_encode_variable(encoder, time, TPROF_UINT, amount, name, strlen(name));
    tprof_encode_zone_end(encoder, time);
}

static void write_requests(tprof_encoder *encoder, uint64_t time, const capture_event *event, name_text text)
{
    switch (event->kind) {
    case EVENT_ZONE_START:
        write_start(encoder, time, "", text);
        break;
    case EVENT_ZONE_END:
        /* A zone that was open stays open. Its reader ends it at the last event, which must be this late. */
        if (!(event->flags & EVENT_UNFINISHED))
            tprof_encode_zone_end(encoder, time);
        else if (time > encoder->time)
            tprof_encode_checkpoint(encoder, time);
        break;
    case EVENT_VARIABLE:
        write_variable(encoder, time, event, text);
        break;
    case EVENT_THREAD_NAME:
    case EVENT_MARK:
        write_start(encoder, time, event->kind == EVENT_MARK ? TPROF_MARK_PREFIX : TPROF_THREAD_NAME_PREFIX,
                    text);
        tprof_encode_zone_end(encoder, time);
        break;
    case EVENT_WAIT:
    case EVENT_DROPPED:
        write_total(encoder, time,
                    event->kind == EVENT_WAIT ? TPROF_WAIT_VARIABLE : TPROF_DROPPED_EVENTS_VARIABLE,
                    (uint32_t)event->value.as_uint);
        break;
    case EVENT_SPAN:
    case EVENT_FRAME:
        count_loss("spans and frame boundaries left out", 1);
        break;
    default:
        tprof_encode_checkpoint(encoder, time);
    }
}

static void write_event(stream_writer *writer, uint64_t time, const capture_event *event)
{
    tprof_encoder *encoder = &writer->encoder;
    bool opens_piece = writer->piece.used == 0 && writer->opens_pieces_with_checkpoints;
    tprof_encoder_continue_in(encoder, output_reserve(&writer->piece, EVENT_ROOM), EVENT_ROOM);
    if (event->kind != EVENT_CHECKPOINT && (opens_piece || time - encoder->time > TPROF_MAX_GAP))
        tprof_encode_checkpoint(encoder, time);
    write_requests(encoder, time, event, event_label(writer->names, event));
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
