#include "stages.h"

#include "tools/base/loss.h"
#include "tools/base/memory.h"

#include <stdlib.h>
#include <string.h>

#define HAS_PREFIX(event, literal)                                                                           \
    ((event)->name_size >= sizeof(literal) - 1 && memcmp((event)->name, literal, sizeof(literal) - 1) == 0)
#define HAS_NAME(event, literal) ((event)->name_size == sizeof(literal) - 1 && HAS_PREFIX(event, literal))

static void become(capture_event *event, event_kind kind, size_t dropped_prefix)
{
    event->kind = (uint8_t)kind;
    event->name += dropped_prefix;
    event->name_size -= (uint32_t)dropped_prefix;
}

/* Each `keep_` function updates the thread, and answers whether the event is passed on. */

static bool keep_start(const capture *whole, capture_thread *thread, capture_event *event)
{
    thread->depth++;
    if (whole->view != VIEW_ANALYSIS || thread->metadata_depth != 0)
        return true;
    if (HAS_PREFIX(event, TPROF_THREAD_NAME_PREFIX))
        become(event, EVENT_THREAD_NAME, strlen(TPROF_THREAD_NAME_PREFIX));
    else if (HAS_PREFIX(event, TPROF_MARK_PREFIX))
        become(event, EVENT_MARK, strlen(TPROF_MARK_PREFIX));
    else if (!HAS_NAME(event, TPROF_META_ZONE))
        return true;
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

static bool keep_variable(const capture_thread *thread, capture_event *event)
{
    if (thread->metadata_depth != 0 && event->type == VALUE_UINT) {
        if (HAS_NAME(event, TPROF_WAIT_VARIABLE))
            become(event, EVENT_WAIT, event->name_size);
        else if (HAS_NAME(event, TPROF_DROPPED_EVENTS_VARIABLE))
            become(event, EVENT_DROPPED, event->name_size);
    }
    return !(event->flags & EVENT_UNNAMED);
}

static void note_metadata(capture_thread *thread, const capture_event *event)
{
    if (event->kind == EVENT_DROPPED)
        count_loss("events that the recorder dropped", event->value.as_uint);
    if (event->kind == EVENT_THREAD_NAME) {
        thread->name = allocated(realloc(thread->name, event->name_size + 1));
        thread->name_size = event->name_size;
        memcpy(thread->name, event->name, event->name_size);
    }
}

static bool keep_event(const capture *whole, capture_thread *thread, capture_event *event)
{
    bool is_kept = event->kind != EVENT_INFO;
    thread->stray_count += !is_kept || (event->kind == EVENT_ZONE_END && thread->depth == 0) ||
                           (event->kind == EVENT_VARIABLE && event->flags & EVENT_UNNAMED);
    if (event->kind == EVENT_ZONE_START)
        is_kept = keep_start(whole, thread, event);
    else if (event->kind == EVENT_ZONE_END)
        is_kept = keep_end(thread);
    else if (event->kind == EVENT_VARIABLE)
        is_kept = keep_variable(thread, event);
    note_metadata(thread, event);
    return is_kept;
}

/* Nearly all events need no change. Passing them takes no branch on whether they start or end a zone. */
static capture_event *pass_plain(capture_thread *thread, capture_event *event, const capture_event *end)
{
    enum { UNUSUAL = 2 * MAX_DEPTH };
    static const int64_t depth_steps[] = {[EVENT_ZONE_START] = 1,
                                          [EVENT_ZONE_END] = -1,
                                          [EVENT_INFO] = UNUSUAL,
                                          [EVENT_THREAD_NAME] = UNUSUAL,
                                          [EVENT_DROPPED] = UNUSUAL};
    uint32_t reserved;
    memcpy(&reserved, TPROF_RESERVED_PREFIX, sizeof reserved);
    uint64_t depth = thread->depth;
    for (; event < end; event++) {
        uint32_t prefix;
        memcpy(&prefix, event->name, sizeof prefix);
        uint64_t next_depth = depth + (uint64_t)depth_steps[event->kind];
        if (TPROF_UNLIKELY(next_depth > MAX_DEPTH || prefix == reserved || event->flags != 0))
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
    capture_event end = {
        .time = thread->time, .name = no_name, .kind = EVENT_ZONE_END, .flags = EVENT_UNFINISHED};
    if (thread->depth > MAX_DEPTH)
        thread->depth = MAX_DEPTH;
    while (thread->depth > 0)
        if (keep_end(thread))
            clip_events(whole, thread, &end, 1);
}
