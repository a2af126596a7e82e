#include <tprof/listing.h>

void tprof_event_writer_init(tprof_event_writer *writer, void *buffer, size_t capacity)
{
    tprof_encoder_init(&writer->encoder, buffer, capacity);
    writer->is_waiting = false;
}

static tprof_status write_with_name(tprof_event_writer *writer, const tprof_event *info)
{
    const tprof_event *named = &writer->waiting;
    if (!writer->is_waiting || info->time != named->time)
        return writer->encoder.status = TPROF_NAMES_NOTHING;
    tprof_status status =
        named->id == TPROF_ZONE_START
            ? tprof_encode_zone_start(&writer->encoder, named->time, info->text, info->text_size)
            : tprof_encode_variable(&writer->encoder, named->time, named->type, named->bits, info->text,
                                    info->text_size);
    writer->is_waiting = status != TPROF_OK;
    return status;
}

tprof_status tprof_event_writer_finish(tprof_event_writer *writer)
{
    if (writer->encoder.status == TPROF_OK && writer->is_waiting)
        writer->encoder.status = TPROF_BAD_NAME;
    return writer->encoder.status;
}

tprof_status tprof_write_event(tprof_event_writer *writer, const tprof_event *event)
{
    if (writer->encoder.status == TPROF_OK && event->id == TPROF_INFO)
        return write_with_name(writer, event);
    if (tprof_event_writer_finish(writer) != TPROF_OK)
        return writer->encoder.status;
    if (event->id == TPROF_CHECKPOINT)
        return tprof_encode_checkpoint(&writer->encoder, event->time);
    if (event->id == TPROF_ZONE_END)
        return tprof_encode_zone_end(&writer->encoder, event->time);
    writer->waiting = *event;
    writer->is_waiting = true;
    return TPROF_OK;
}
