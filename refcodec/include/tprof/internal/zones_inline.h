/* The end of zones.h: the usual case of tprof_next_zone, which is inlined as tprof_decode's is. */
#ifndef TPROF_ZONES_INLINE_H
#define TPROF_ZONES_INLINE_H

#ifndef TPROF_SMALL_CODE
#define tprof_next_zone(reader, zone) tprof_next_zone_inline(reader, zone)
#endif

tprof_status tprof_next_zone_in_general(tprof_zone_reader *reader, tprof_zone *zone);
void tprof_push_zone_with_care(tprof_zone_reader *reader, tprof_open_zone open);

TPROF_INLINE void tprof_push_zone(tprof_zone_reader *reader, const tprof_event *start)
{
    tprof_open_zone open = {start->offset, start->text_size, start->text, start->time, ++reader->last_id};
    if (TPROF_UNLIKELY(reader->depth >= reader->quick_capacity))
        tprof_push_zone_with_care(reader, open);
    else
        reader->stack[reader->depth++] = open;
}

TPROF_INLINE tprof_status tprof_pop_zone(tprof_zone_reader *reader, tprof_zone *zone)
{
    zone->level = reader->depth--;
    const tprof_open_zone *open = &reader->stack[reader->depth];
    zone->id = open->id;
    zone->parent = reader->depth > 0 ? open[-1].id : 0;
    zone->start = open->start;
    zone->duration = reader->events.decoder.time - open->start;
    zone->name = open->name;
    zone->name_size = open->name_size;
    zone->offset = open->offset;
    zone->end_offset = reader->events.decoder.offset;
    return TPROF_OK;
}

TPROF_INLINE tprof_status tprof_next_zone_inline(tprof_zone_reader *reader, tprof_zone *zone)
{
    for (tprof_event event; tprof_step_fast(&reader->events.decoder, true, &event);) {
        if (event.id == TPROF_ZONE_START)
            tprof_push_zone(reader, &event);
        else if (TPROF_LIKELY(reader->depth > 0))
            return tprof_pop_zone(reader, zone);
    }
    tprof_zone general; /* so that the caller's can stay in registers */
    tprof_status status = tprof_next_zone_in_general(reader, &general);
    *zone = general;
    return status;
}

#endif
