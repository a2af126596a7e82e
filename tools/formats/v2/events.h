/* Version 2's events as those of a capture, and the reverse. */
#ifndef TOOLS_FORMATS_V2_EVENTS_H
#define TOOLS_FORMATS_V2_EVENTS_H

#include "tools/formats/common/export.h"

#include <tprof/format2.h>

static inline value value_of_event(const tprof2_event *event)
{
    return event->kind == TPROF2_VALUE && event->type == TPROF2_FLOAT
               ? (value){.float_bits = (uint32_t)event->number}
               : (value){.as_uint = event->number};
}

/* All but its name. */
static inline capture_event event_from_version2(const tprof2_event *event)
{
    static const uint8_t kinds[] = {
        [TPROF2_ZONE_END] = EVENT_ZONE_END, [TPROF2_ZONE_START] = EVENT_ZONE_START,
        [TPROF2_SPAN] = EVENT_SPAN,         [TPROF2_VALUE] = EVENT_VARIABLE,
        [TPROF2_MARK] = EVENT_MARK,         [TPROF2_FRAME] = EVENT_FRAME,
        [TPROF2_WAIT] = EVENT_WAIT,         [TPROF2_THREAD_NAME] = EVENT_THREAD_NAME,
        [TPROF2_DROPPED] = EVENT_DROPPED,   [TPROF2_HEARTBEAT] = EVENT_CHECKPOINT};
    uint64_t reason = event->reason < UINT8_MAX ? event->reason : UINT8_MAX;
    return (capture_event){.time = event->time,
                           .kind = kinds[event->kind],
                           .type = event->kind == TPROF2_VALUE ? (uint8_t)event->type : (uint8_t)reason,
                           .flags =
                               event->kind == TPROF2_FRAME && event->number != 0 ? EVENT_HAS_CPU_TIME : 0,
                           .value = value_of_event(event)};
}

/* Likewise. */
static inline tprof2_event event_to_version2(const capture_event *event)
{
    static const uint8_t kinds[EVENT_KIND_COUNT] = {
        [EVENT_ZONE_END] = TPROF2_ZONE_END, [EVENT_ZONE_START] = TPROF2_ZONE_START,
        [EVENT_SPAN] = TPROF2_SPAN,         [EVENT_VARIABLE] = TPROF2_VALUE,
        [EVENT_MARK] = TPROF2_MARK,         [EVENT_FRAME] = TPROF2_FRAME,
        [EVENT_WAIT] = TPROF2_WAIT,         [EVENT_THREAD_NAME] = TPROF2_THREAD_NAME,
        [EVENT_DROPPED] = TPROF2_DROPPED,   [EVENT_CHECKPOINT] = TPROF2_HEARTBEAT};
    tprof2_event made = {.time = event->time, .kind = (tprof2_kind)kinds[event->kind], .type = TPROF2_UINT};
    if (event->kind == EVENT_VARIABLE)
        made.type = (tprof2_type)event->type;
    if (event->kind == EVENT_DROPPED)
        made.reason = event->type;
    if (tprof2_has_number(made.kind) && (event->kind != EVENT_FRAME || (event->flags & EVENT_HAS_CPU_TIME)))
        made.number = made.type == TPROF2_FLOAT ? event->value.float_bits : event->value.as_uint;
    return made;
}

#endif
