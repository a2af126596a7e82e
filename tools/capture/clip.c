#include "stages.h"

static void deliver(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    if (count > 0 && !whole->is_stopped)
        whole->receive(whole, thread, events, count);
}

static bool is_before_range(const capture *whole, const capture_thread *thread, const capture_event *event)
{
    /* A zone or span that ends just as the range starts has no part in it. */
    bool began_earlier =
        (event->kind == EVENT_ZONE_END && thread->before_range.depth > 0) ||
        (event->kind == EVENT_SPAN && event->value.as_uint > 0 && whole->view != VIEW_STORED);
    return event->time < whole->options->start || (event->time == whole->options->start && began_earlier);
}

static void remember(capture *whole, capture_thread *thread, const capture_event *event)
{
    if (event->kind == EVENT_ZONE_START) {
        zone_stack_push(&thread->before_range, event, 0);
    } else if (event->kind == EVENT_ZONE_END) {
        zone_stack_pop(&thread->before_range, event);
    } else if (event->kind == EVENT_THREAD_NAME) {
        capture_event name = *event;
        name.time = whole->options->start;
        deliver(whole, thread, &name, 1);
    }
}

static void enter_range(capture *whole, capture_thread *thread)
{
    capture_event start = {.time = whole->options->start, .kind = EVENT_ZONE_START, .flags = EVENT_CLIPPED};
    while (thread->depth_in_range < thread->before_range.depth &&
           whole->options->start < whole->options->end) {
        const open_zone *zone = &thread->before_range.zones[++thread->depth_in_range];
        if (whole->part.kind == SECOND_HALF)
            start =
                (capture_event){.time = zone->start, .kind = EVENT_ZONE_START, .flags = (uint8_t)zone->flags};
        start.name = zone->name;
        start.site = zone->site;
        deliver(whole, thread, &start, 1);
    }
    thread->place = IN_RANGE;
}

static void leave_range(capture *whole, capture_thread *thread)
{
    capture_event end = {.time = whole->options->end, .kind = EVENT_ZONE_END, .flags = EVENT_CLIPPED};
    for (; thread->depth_in_range > 0 && whole->view != VIEW_STORED; thread->depth_in_range--)
        deliver(whole, thread, &end, 1);
    thread->place = AFTER_RANGE;
}

static void clip_span(const capture *whole, capture_event *span)
{
    if (whole->view != VIEW_STORED && span->value.as_uint > span->time - whole->options->start) {
        span->value.as_uint = span->time - whole->options->start;
        span->flags |= EVENT_CLIPPED;
    }
}

/* For one that ends after the range. */
static void deliver_late_span(capture *whole, capture_thread *thread, capture_event *span)
{
    uint64_t excess = span->time - whole->options->end;
    if (span->value.as_uint <= excess || whole->options->start == whole->options->end)
        return;
    span->time -= excess;
    span->value.as_uint -= excess;
    span->flags |= excess > 0 ? EVENT_CLIPPED : 0;
    clip_span(whole, span);
    deliver(whole, thread, span, 1);
}

void clip_events(capture *whole, capture_thread *thread, capture_event *events, size_t count)
{
    if (whole->part.is_before) {
        for (size_t i = 0; i < count; i++)
            remember(whole, thread, &events[i]);
        return;
    }
    if (whole->options->start == 0 && whole->options->end == NO_END) {
        if (thread->place == BEFORE_RANGE)
            enter_range(whole, thread);
        deliver(whole, thread, events, count);
        return;
    }
    size_t first = 0;
    for (; first < count && thread->place == BEFORE_RANGE && is_before_range(whole, thread, &events[first]);
         first++)
        if (whole->view != VIEW_STORED)
            remember(whole, thread, &events[first]);
    if (first < count && thread->place == BEFORE_RANGE)
        enter_range(whole, thread);
    size_t last = first;
    for (; last < count && thread->place == IN_RANGE && events[last].time < whole->options->end; last++) {
        thread->depth_in_range += (size_t)depth_step(&events[last]);
        if (events[last].kind == EVENT_SPAN)
            clip_span(whole, &events[last]);
    }
    deliver(whole, thread, events + first, last - first);
    if (last < count && thread->place == IN_RANGE)
        leave_range(whole, thread);
    for (; last < count && whole->view != VIEW_STORED; last++)
        if (events[last].kind == EVENT_SPAN)
            deliver_late_span(whole, thread, &events[last]);
}
