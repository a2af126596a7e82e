/* Version 1 has no events for metadata, and carries it in zones with reserved names. */
#include "stages.h"

enum { NS_PER_SECOND = 1000000000 };

static bool drop_prefix(capture_event *event, const char *prefix)
{
    if (event->text_size < strlen(prefix) || memcmp(event->text, prefix, strlen(prefix)) != 0)
        return false;
    event->text += strlen(prefix);
    event->text_size -= (uint32_t)strlen(prefix);
    return true;
}

bool read_reserved_start(const capture *whole, capture_thread *thread, capture_event *event)
{
    name_text name = event_label(whole->names, event);
    bool is_outermost = thread->reserved_depth == 0;
    event->flags = 0;
    if (is_outermost && drop_prefix(event, TPROF_THREAD_NAME_PREFIX)) {
        event->kind = EVENT_THREAD_NAME;
    } else if (is_outermost && drop_prefix(event, TPROF_MARK_PREFIX)) {
        event->kind = EVENT_MARK;
    } else if (is_outermost && name_is(name, TPROF_FRAME_ZONE)) {
        *event = (capture_event){.time = event->time, .kind = EVENT_FRAME};
    } else if (is_outermost && drop_prefix(event, TPROF_SPAN_PREFIX)) {
        thread->span = (capture_event){.kind = EVENT_SPAN,
                                       .name = name_id_unpadded(whole->names, event->text, event->text_size)};
    } else if (!is_outermost || !name_is(name, TPROF_META_ZONE)) {
        event->name = name_id(whole->names, name.bytes, name.size);
        return true;
    }
    thread->reserved_depth = thread->depth;
    return event->kind != EVENT_ZONE_START;
}

bool read_reserved_variable(const capture *whole, capture_thread *thread, capture_event *event)
{
    name_text name = name_of(whole->names, event->name);
    if (event->type != VALUE_UINT || become_total(event, name) || thread->span.kind != EVENT_SPAN)
        return true;
    uint64_t unit =
        name_is(name, TPROF_DURATION_S_VARIABLE) ? NS_PER_SECOND : name_is(name, TPROF_DURATION_NS_VARIABLE);
    uint64_t duration = thread->span.value.as_uint + unit * event->value.as_uint;
    thread->span.value.as_uint = duration < MAX_TIME_NS ? duration : MAX_TIME_NS;
    return unit == 0;
}

bool read_reserved_end(const capture *whole, capture_thread *thread, capture_event *event)
{
    capture_event span = thread->span;
    thread->span = (capture_event){0};
    thread->reserved_depth = 0;
    if (span.kind != EVENT_SPAN)
        return false;
    span.time = event->time;
    span.flags = event->flags;
    if (span.value.as_uint > span.time) {
        span.flags |= span.value.as_uint - span.time >= whole->time_step ? EVENT_CLIPPED : 0;
        span.value.as_uint = span.time;
    }
    *event = span;
    return true;
}
