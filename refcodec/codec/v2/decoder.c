/* Reads the events of version 2's chunks, by the last steps of section 5.1 of its spec. */
#include "fields.h"

#include <tprof/decoder2.h>

tprof_status tprof2_enter_chunk(tprof2_decoder *decoder, const tprof2_chunk *chunk)
{
    if (decoder->status != TPROF_OK)
        return decoder->status;
    decoder->offset = chunk->offset;
    if (!decoder->has_begun) { /* OPEN-2, OPEN-3 */
        bool hides_zones = chunk->depth > TPROF2_MAX_RESTATED;
        decoder->has_begun = true;
        decoder->depth = chunk->depth;
        decoder->floor = hides_zones ? chunk->depth : 0;
        decoder->restating = chunk->rest;
        decoder->restated_left = chunk->restated;
        decoder->restated_zones_left = hides_zones ? TPROF2_MAX_RESTATED : chunk->depth;
    }
    if (chunk->time < decoder->time)
        return decoder->status = TPROF_TIME_BACKWARD; /* OPEN-4 */
    if (chunk->depth != decoder->depth)
        return decoder->status = TPROF_DEPTH_MISMATCH; /* OPEN-5 */
    decoder->time = chunk->time;                       /* OPEN-1 */
    decoder->reach = chunk->reach;
    decoder->site_count = chunk->site_count;
    decoder->events.bytes = chunk->rest.bytes + chunk->restating_size;
    decoder->events.size = chunk->rest.size - chunk->restating_size;
    decoder->offset += (size_t)(decoder->events.bytes - chunk->bytes);
    decoder->first_offset = decoder->offset;
    return TPROF_OK;
}

/* OPEN-2. The restating was checked with its chunk. */
static void take_restated(tprof2_decoder *decoder, tprof2_event *event)
{
    tprof2_fields from = tprof2_fields_of(decoder->restating);
    if (decoder->restated_zones_left > 0) {
        event->kind = TPROF2_ZONE_START;
        event->time = tprof2_take_number(&from);
        decoder->restated_zones_left--;
    } else {
        event->kind = TPROF2_THREAD_NAME;
        event->time = decoder->time;
    }
    event->name = tprof2_take_name(&from, decoder->site_count, TPROF_MAX_NAME);
    decoder->restating = tprof2_unread(&from);
    decoder->restated_left--;
}

static void take_payload(tprof2_fields *from, const tprof2_decoder *decoder, tprof2_event *event)
{
    if (tprof2_has_name(event->kind))
        event->name = tprof2_take_name(from, decoder->site_count, tprof2_inline_limit(event->kind));
    if (event->kind == TPROF2_VALUE) {
        uint8_t type = tprof2_take_byte(from);
        if (type < TPROF2_INT || type > TPROF2_DOUBLE)
            tprof2_note(from, TPROF_UNKNOWN_TYPE); /* EVENT-5 */
        else
            event->type = (tprof2_type)type;
    }
    if (event->kind == TPROF2_DROPPED)
        event->reason = tprof2_take_number(from);
    if (tprof2_has_number(event->kind))
        event->number = tprof2_take_number(from);
    if (event->type == TPROF2_FLOAT && event->number > UINT32_MAX)
        tprof2_note(from, TPROF_SPARE_BITS); /* EVENT-6 */
    if (event->kind == TPROF2_SPAN &&
        (event->number > event->time || event->time - event->number < decoder->reach))
        tprof2_note(from, TPROF_SPAN_REACH); /* EVENT-4 */
}

static void take_event(tprof2_fields *from, const tprof2_decoder *decoder, tprof2_event *event)
{
    unsigned id_byte = tprof2_take_byte(from);
    unsigned id = id_byte & TPROF_ID_MASK;
    if (id > TPROF2_HEARTBEAT) {
        tprof2_note(from, TPROF_RESERVED_ID); /* EVENT-1 */
        return;
    }
    event->time = decoder->time + tprof2_take_groups(from, id_byte >> TPROF_ID_BITS); /* EVENT-7 */
    if (event->time > TPROF2_MAX_TIME)
        tprof2_note(from, TPROF_TIME_OVERFLOW); /* EVENT-2 */
    if (id == TPROF2_ZONE_END) {
        event->kind = TPROF2_ZONE_END;
        if (decoder->depth == 0)
            tprof2_note(from, TPROF_NO_OPEN_ZONE); /* EVENT-3 */
    } else if (id <= TPROF2_MAX_SITE_GROUPS) {
        event->kind = TPROF2_ZONE_START;
        event->name.site = tprof2_take_groups(from, id);
        if (event->name.site == 0 || event->name.site > decoder->site_count)
            tprof2_note(from, TPROF_UNKNOWN_SITE); /* SITE-2 */
    } else {
        event->kind = (tprof2_kind)id;
        take_payload(from, decoder, event);
    }
}

static void end_zone(tprof2_decoder *decoder, tprof2_event *event)
{
    if (decoder->depth == decoder->floor) { /* OPEN-6 */
        event->kind = TPROF2_HEARTBEAT;
        decoder->floor--;
        if (decoder->floor == TPROF2_MAX_RESTATED)
            decoder->floor = 0;
    }
    decoder->depth--;
}

tprof_status tprof2_decode(tprof2_decoder *decoder, tprof2_event *event)
{
    *event = (tprof2_event){.type = TPROF2_INT};
    if (decoder->status != TPROF_OK)
        return decoder->status;
    if (decoder->restated_left > 0) {
        take_restated(decoder, event);
        return TPROF_OK;
    }
    if (decoder->events.size == 0 && decoder->offset > decoder->first_offset)
        return TPROF_DONE;
    tprof2_fields from = tprof2_fields_of(decoder->events);
    take_event(&from, decoder, event);
    if (from.status != TPROF_OK)
        return decoder->status = from.status; /* FILE-2 */
    decoder->events = tprof2_unread(&from);
    decoder->offset += from.in.used;
    decoder->time = event->time;
    if (event->kind == TPROF2_ZONE_START)
        decoder->depth++;
    if (event->kind == TPROF2_ZONE_END)
        end_zone(decoder, event);
    return TPROF_OK;
}

void tprof2_leave_chunk(tprof2_file *file, const tprof2_decoder *decoder)
{
    if (decoder->status != TPROF_OK) {
        file->status = decoder->status;
        file->offset = decoder->offset;
    }
}
