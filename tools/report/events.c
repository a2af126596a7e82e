#include "events.h"

#include "parts.h"

#include <stdlib.h>

static void put_mark_text(packed_events *packed, const capture_event *mark)
{
    shown_text shown;
    show_text(&shown, (name_text){mark->text, mark->text_size});
    packed->cut_text_count += shown.is_cut;
    column_put(&packed->columns[TEXTS], shown.size);
    column_put_bytes(&packed->columns[TEXTS], shown.bytes, shown.size);
}

/* Returns the event's packed kind. */
static uint64_t put_details(packed_events *packed, const capture_event *event)
{
    column *details = &packed->columns[DETAILS];
    uint64_t bits = event->value.as_uint;
    switch (event->kind) {
    case EVENT_SPAN:
        if (packed->counts[EVENT_SPAN] == 0 || event->time - bits < packed->first_span_start)
            packed->first_span_start = event->time - bits;
        column_put(details, event->name);
        column_put(details, bits);
        return PACKED_SPAN;
    case EVENT_WAIT:
        column_put(details, EMPTY_NAME);
        column_put(details, bits < event->time ? bits : event->time);
        return PACKED_WAIT;
    case EVENT_MARK:
        put_mark_text(packed, event);
        return PACKED_MARK;
    case EVENT_DROPPED:
        column_put(details, bits);
        return PACKED_DROPPED;
    case EVENT_VARIABLE:
        bits = event->type == VALUE_FLOAT ? event->value.float_bits : bits;
        column_put(details, event->name);
        column_put(details, event->type);
        column_put(details, bits >> 32);
        column_put(details, (uint32_t)bits);
        return PACKED_VALUE;
    default:
        return event->kind == EVENT_ZONE_END ? PACKED_END : PACKED_START + (uint64_t)event->name;
    }
}

static bool is_packed(const capture_event *event)
{
    if (event->kind == EVENT_DROPPED)
        return counts_lost_events(event);
    if (event->kind == EVENT_WAIT)
        return event->value.as_uint > 0;
    return event->kind != EVENT_CHECKPOINT && event->kind != EVENT_THREAD_NAME && event->kind != EVENT_FRAME;
}

static void pack_event(packed_events *packed, unsigned thread, const capture_event *event)
{
    if (packed->count++ == 0)
        packed->base_time = packed->time = event->time;
    if (packed->thread_plus_one != thread + 1) {
        column_put(&packed->columns[KINDS], PACKED_THREAD);
        column_put(&packed->columns[DETAILS], thread);
        column_put_step(&packed->columns[DETAILS], packed->time, event->time);
        EXTEND(packed->has_thread, packed->index_count, packed->index_capacity, thread + (size_t)1);
        packed->thread_count += !packed->has_thread[thread];
        packed->has_thread[thread] = true;
        packed->thread_plus_one = thread + 1;
        packed->time = event->time;
    }
    if ((event->flags & EVENT_CUT) != 0)
        column_put(&packed->columns[KINDS], PACKED_CUT);
    column_put(&packed->columns[KINDS], put_details(packed, event));
    column_put(&packed->columns[GAPS], event->time - packed->time);
    packed->time = event->time;
    EXTEND(packed->uses_name, packed->name_count, packed->name_capacity, event->name + (size_t)1);
    packed->uses_name[event->name] = true;
    packed->counts[event->kind] += event->kind != EVENT_ZONE_END;
}

void pack_events(packed_events *packed, unsigned thread, const capture_event *events, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_packed(&events[i]))
            pack_event(packed, thread, &events[i]);
}

void packed_events_end(packed_events *packed)
{
    for (size_t i = 0; i < EVENT_COLUMN_COUNT; i++)
        column_start_packing(&packed->columns[i]);
}

void packed_events_finish(packed_events *packed)
{
    for (size_t i = 0; i < EVENT_COLUMN_COUNT; i++)
        column_finish(&packed->columns[i]);
}

void packed_events_free(packed_events *packed)
{
    for (size_t i = 0; i < EVENT_COLUMN_COUNT; i++)
        column_free(&packed->columns[i]);
    free(packed->uses_name);
    free(packed->has_thread);
    *packed = (packed_events){0};
}

static void get_details(column_reader *columns, uint64_t kind, capture_event *event)
{
    column_reader *details = &columns[DETAILS];
    if (kind == PACKED_MARK) {
        event->kind = EVENT_MARK;
        event->text_size = (uint32_t)column_get(&columns[TEXTS]);
        event->text = column_get_bytes(&columns[TEXTS], event->text_size);
    } else if (kind == PACKED_DROPPED) {
        event->kind = EVENT_DROPPED;
        event->type = TPROF2_LOST_EVENTS;
        event->value.as_uint = column_get(details);
    } else if (kind == PACKED_VALUE) {
        event->kind = EVENT_VARIABLE;
        event->name = (uint32_t)column_get(details);
        event->type = (uint8_t)column_get(details);
        event->value.as_uint = column_get(details) << 32;
        event->value.as_uint |= column_get(details);
        if (event->type == VALUE_FLOAT)
            event->value = (value){.float_bits = (uint32_t)event->value.as_uint};
    } else {
        event->kind = kind == PACKED_SPAN ? EVENT_SPAN : EVENT_WAIT;
        event->name = (uint32_t)column_get(details);
        event->value.as_uint = column_get(details);
    }
}

void replay_events(const packed_events *packed, event_receiver *receive, void *context)
{
    column_reader columns[EVENT_COLUMN_COUNT];
    for (size_t i = 0; i < EVENT_COLUMN_COUNT; i++)
        columns[i] = (column_reader){.source = &packed->columns[i]};
    unsigned thread = 0;
    uint64_t time = packed->base_time;
    for (uint64_t left = packed->count; left > 0; left--) {
        capture_event event = {.kind = EVENT_ZONE_END};
        uint64_t kind = column_get(&columns[KINDS]);
        if (kind == PACKED_THREAD) {
            thread = (unsigned)column_get(&columns[DETAILS]);
            time = column_get_step(&columns[DETAILS], time);
            kind = column_get(&columns[KINDS]);
        }
        if (kind == PACKED_CUT) {
            event.flags = EVENT_CLIPPED;
            kind = column_get(&columns[KINDS]);
        }
        event.time = time += column_get(&columns[GAPS]);
        if (kind >= PACKED_START) {
            event.kind = EVENT_ZONE_START;
            event.name = (uint32_t)(kind - PACKED_START);
        } else if (kind != PACKED_END) {
            get_details(columns, kind, &event);
        }
        receive(context, thread, &event);
    }
    for (size_t i = 0; i < EVENT_COLUMN_COUNT; i++)
        column_reader_free(&columns[i]);
}
