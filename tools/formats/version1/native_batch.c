#include "native_batch.h"

/* Takes the zone events that come next, in a loop with no branch that depends on them. */
static capture_event *decode_zone_events(tprof_decoder *decoder, capture_event *wide,
                                         const capture_event *end)
{
    const uint8_t *at = decoder->at;
    const uint8_t *last = at + decoder->left - TPROF_NAMED_EVENT_ROOM;
    uint64_t time = decoder->time;
    for (tprof_event event; wide < end && at <= last && tprof_read_zone_event(at, time, &event); wide++) {
        at += event.size;
        time = event.time;
        *wide = (capture_event){.time = time * TPROF_NS_PER_TICK,
                                .name = event.text,
                                .name_size = (uint32_t)event.text_size,
                                .kind = (uint8_t)event.id};
    }
    tprof_accept(decoder, &(tprof_event){.time = time, .size = (size_t)(at - decoder->at)});
    return wide;
}

static bool decode_any_event(tprof_named_reader *events, capture_event *wide)
{
    tprof_event event;
    if (tprof_next_named(events, &event) != TPROF_OK)
        return false;
    *wide =
        (capture_event){.time = event.time * TPROF_NS_PER_TICK, .name = no_name, .kind = (uint8_t)event.id};
    if (event.id == TPROF_CHECKPOINT || event.id == TPROF_ZONE_END)
        return true;
    if (event.text != NULL) {
        wide->name = event.text;
        wide->name_size = (uint32_t)event.text_size;
    } else {
        wide->flags = EVENT_UNNAMED;
    }
    if (event.id == TPROF_VARIABLE) {
        wide->type = (uint8_t)event.type;
        wide->value = value_from_bits(event.type, event.bits);
    }
    return true;
}

size_t decode_batch(tprof_named_reader *events, capture_event *batch, size_t room)
{
    capture_event *next = batch;
    for (;; next++) {
        if (tprof_may_step_fast(events))
            next = decode_zone_events(&events->decoder, next, batch + room);
        if (next == batch + room || !decode_any_event(events, next))
            return (size_t)(next - batch);
    }
}
