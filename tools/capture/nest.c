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
    if (event->kind == EVENT_ZONE_START)
        is_kept = keep_start(whole, thread, event);
    else if (event->kind == EVENT_ZONE_END)
        is_kept = keep_end(thread);
    else if (event->kind == EVENT_VARIABLE)
        is_kept = keep_variable(thread, event);
    note_metadata(thread, event);
    return is_kept;
}

/* Nearly every batch needs no change. Finding that out takes no branch that depends on the events. */
static bool pass_if_plain(capture_thread *thread, const capture_event *events, size_t count)
{
    uint32_t reserved;
    memcpy(&reserved, TPROF_RESERVED_PREFIX, sizeof reserved);
    size_t depth = thread->depth;
    unsigned is_unusual = thread->metadata_depth != 0;
    for (size_t i = 0; i < count; i++) {
        const capture_event *event = &events[i];
        uint32_t prefix;
        memcpy(&prefix, event->name, sizeof prefix);
        depth += (size_t)(event->kind == EVENT_ZONE_START) - (size_t)(event->kind == EVENT_ZONE_END);
        is_unusual |= (unsigned)(depth > MAX_DEPTH) | (prefix == reserved) | (event->kind == EVENT_INFO) |
                      (event->kind > EVENT_VARIABLE) | event->flags;
    }
    if (!is_unusual)
        thread->depth = depth;
    return !is_unusual;
}

bool nest_events(capture *whole, capture_thread *thread, capture_event *events, size_t count)
{
    size_t kept = count;
    thread->time = events[count - 1].time;
    if (!pass_if_plain(thread, events, count)) {
        kept = 0;
        for (size_t i = 0; i < count; i++) {
            bool is_kept = keep_event(whole, thread, &events[i]);
            if (thread->depth > MAX_DEPTH) {
                thread->time = events[i].time;
                break;
            }
            if (is_kept)
                events[kept++] = events[i];
        }
    }
    clip_events(whole, thread, events, kept);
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
