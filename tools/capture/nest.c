#include "stages.h"

#include "tools/base/loss.h"
#include "tools/base/memory.h"

#include <stdlib.h>
#include <string.h>

static bool has_prefix(name_text name, const char *prefix)
{
    return name.size >= strlen(prefix) && memcmp(name.bytes, prefix, strlen(prefix)) == 0;
}

static bool is_named(name_text name, const char *wanted)
{
    return name.size == strlen(wanted) && has_prefix(name, wanted);
}

static void become_text(capture_event *event, event_kind kind, const char *prefix)
{
    event->kind = (uint8_t)kind;
    event->text += strlen(prefix);
    event->text_size -= (uint32_t)strlen(prefix);
}

/* Each `keep_` function updates the thread, and returns whether the event is passed on. */

static bool keep_start(const capture *whole, capture_thread *thread, capture_event *event)
{
    thread->depth++;
    if (!(event->flags & EVENT_RESERVED))
        return true;
    name_text name = event_label(whole->names, event);
    bool is_outermost = thread->metadata_depth == 0;
    event->flags = 0;
    if (is_outermost && has_prefix(name, TPROF_THREAD_NAME_PREFIX)) {
        become_text(event, EVENT_THREAD_NAME, TPROF_THREAD_NAME_PREFIX);
    } else if (is_outermost && has_prefix(name, TPROF_MARK_PREFIX)) {
        become_text(event, EVENT_MARK, TPROF_MARK_PREFIX);
    } else if (!is_outermost || !is_named(name, TPROF_META_ZONE)) {
        event->name = name_id(whole->names, name.bytes, name.size);
        return true;
    }
    thread->metadata_depth = thread->depth;
    return event->kind != EVENT_ZONE_START;
}

static bool keep_end(capture_thread *thread)
{
    if (thread->depth == 0)
        return false;
    if (thread->depth-- != thread->metadata_depth)
        return true;
    thread->metadata_depth = 0;
    return false;
}

static bool keep_variable(const capture *whole, const capture_thread *thread, capture_event *event)
{
    if (thread->metadata_depth != 0 && event->type == VALUE_UINT) {
        name_text name = name_of(whole->names, event->name);
        if (is_named(name, TPROF_WAIT_VARIABLE))
            *event = (capture_event){.time = event->time, .kind = EVENT_WAIT, .value = event->value};
        else if (is_named(name, TPROF_DROPPED_EVENTS_VARIABLE))
            *event = (capture_event){.time = event->time, .kind = EVENT_DROPPED, .value = event->value};
    }
    return !(event->flags & EVENT_UNNAMED);
}

static void note_metadata(capture *whole, capture_thread *thread, const capture_event *event)
{
    whole->span_count += event->kind == EVENT_SPAN;
    whole->measures_waits |= event->kind == EVENT_WAIT;
    if (event->kind == EVENT_DROPPED)
        count_loss("events that the recorder dropped", event->value.as_uint);
    if (event->kind == EVENT_THREAD_NAME) {
        thread->name = allocated(realloc(thread->name, event->text_size + 1));
        thread->name_size = event->text_size;
        memcpy(thread->name, event->text, event->text_size);
    }
}

static bool keep_event(capture *whole, capture_thread *thread, capture_event *event)
{
    bool is_kept = event->kind != EVENT_INFO;
    thread->stray_count += !is_kept || (event->kind == EVENT_ZONE_END && thread->depth == 0) ||
                           (event->kind == EVENT_VARIABLE && event->flags & EVENT_UNNAMED);
    if (event->kind == EVENT_ZONE_START)
        is_kept = keep_start(whole, thread, event);
    else if (event->kind == EVENT_ZONE_END)
        is_kept = keep_end(thread);
    else if (event->kind == EVENT_VARIABLE)
        is_kept = keep_variable(whole, thread, event);
    note_metadata(whole, thread, event);
    return is_kept;
}

/* Nearly all events need no change. Passing them takes no branch on whether they start or end a zone. */
static capture_event *pass_plain(capture_thread *thread, capture_event *event, const capture_event *end)
{
    enum { UNUSUAL = 2 * MAX_DEPTH };
    static const int64_t depth_steps[EVENT_KIND_COUNT] = {
        [EVENT_ZONE_START] = 1,        [EVENT_ZONE_END] = -1,  [EVENT_INFO] = UNUSUAL,
        [EVENT_THREAD_NAME] = UNUSUAL, [EVENT_WAIT] = UNUSUAL, [EVENT_DROPPED] = UNUSUAL,
        [EVENT_SPAN] = UNUSUAL};
    uint64_t depth = thread->depth;
    for (; event < end; event++) {
        uint64_t next_depth = depth + (uint64_t)depth_steps[event->kind];
        if (TPROF_UNLIKELY(next_depth > MAX_DEPTH || event->flags != 0))
            break;
        depth = next_depth;
    }
    thread->depth = (size_t)depth;
    return event;
}

bool nest_events(capture *whole, capture_thread *thread, capture_event *events, size_t count)
{
    capture_event *kept = events, *end = events + count;
    thread->time = end[-1].time;
    for (capture_event *next = events; next < end; next++) {
        capture_event *plain = next;
        if (thread->metadata_depth == 0)
            next = pass_plain(thread, next, end);
        if (kept != plain)
            memmove(kept, plain, (size_t)(next - plain) * sizeof *kept);
        kept += next - plain;
        if (next == end)
            break;
        bool is_kept = keep_event(whole, thread, next);
        if (thread->depth > MAX_DEPTH) {
            thread->time = next->time;
            break;
        }
        if (is_kept)
            *kept++ = *next;
    }
    clip_events(whole, thread, events, (size_t)(kept - events));
    return thread->depth <= MAX_DEPTH;
}

void nest_finish(capture *whole, capture_thread *thread)
{
    capture_event end = {.time = thread->time, .kind = EVENT_ZONE_END, .flags = EVENT_UNFINISHED};
    if (thread->depth > MAX_DEPTH)
        thread->depth = MAX_DEPTH;
    while (thread->depth > 0)
        if (keep_end(thread))
            clip_events(whole, thread, &end, 1);
}
