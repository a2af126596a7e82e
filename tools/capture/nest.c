#include "stages.h"

#include <stdlib.h>
#include <string.h>

/* A site can give every event a megabyte of text. */
enum { LONGEST_THREAD_NAME = 1024 };

static void note_dump(capture *whole, const capture_thread *thread, const capture_event *mark)
{
    if (mark->time < whole->dump.time || mark->time < whole->options->start ||
        mark->time >= whole->options->end)
        return;
    size_t size = mark->text_size - strlen(TPROF_DUMP_MARK);
    whole->dump.is_known = true;
    static const char *const harmless[] = {"a frame of ", "a call of ", "the end of the session"};
    whole->dump.is_death = true;
    for (size_t i = 0; i < COUNT_OF(harmless); i++)
        whole->dump.is_death &= !starts_with(mark->text + strlen(TPROF_DUMP_MARK), size, harmless[i]);
    whole->dump.thread = thread->index;
    whole->dump.time = mark->time;
    whole->dump.cause_size = size < sizeof whole->dump.cause ? size : sizeof whole->dump.cause;
    memcpy(whole->dump.cause, mark->text + strlen(TPROF_DUMP_MARK), whole->dump.cause_size);
}

static void note_metadata(capture *whole, capture_thread *thread, const capture_event *event)
{
    whole->span_count += event->kind == EVENT_SPAN;
    whole->measures_waits |= event->kind == EVENT_WAIT;
    if (event->kind == EVENT_DROPPED)
        whole->dropped[counts_lost_events(event) ? TPROF2_LOST_EVENTS : event->type] += event->value.as_uint;
    if (event->kind == EVENT_MARK && is_dump_mark(event_label(whole->names, event)))
        note_dump(whole, thread, event);
    if (event->kind == EVENT_THREAD_NAME) {
        thread->name_size = event->text_size < LONGEST_THREAD_NAME ? event->text_size : LONGEST_THREAD_NAME;
        thread->name = allocated(realloc(thread->name, thread->name_size + 1));
        memcpy(thread->name, event->text, thread->name_size);
    }
}

/* Updates the thread, and returns whether the event is passed on. */
static bool keep_event(capture *whole, capture_thread *thread, capture_event *event)
{
    if (event->kind == EVENT_INFO || (event->kind == EVENT_ZONE_END && thread->depth == 0) ||
        (event->kind == EVENT_VARIABLE && event->flags & EVENT_UNNAMED)) {
        thread->stray_count++;
        return false;
    }
    bool is_kept = true;
    thread->depth += event->kind == EVENT_ZONE_START;
    if (event->flags & EVENT_RESERVED)
        is_kept = read_reserved_start(whole, thread, event);
    else if (event->kind == EVENT_ZONE_END && thread->depth-- == thread->reserved_depth)
        is_kept = read_reserved_end(whole, thread, event);
    else if (event->kind == EVENT_VARIABLE && thread->reserved_depth != 0)
        is_kept = read_reserved_variable(whole, thread, event);
    if (!whole->part.is_before)
        note_metadata(whole, thread, event);
    return is_kept;
}

/* Nearly all events change nothing but the depth. Passes over those, and returns the first that needs
 * keep_event. The table saves a branch on whether a zone starts or ends, which is hard to predict. */
static capture_event *pass_plain(capture_thread *thread, capture_event *event, const capture_event *end)
{
    enum { NOT_PLAIN = 2 * MAX_DEPTH };
    static const int64_t depth_steps[EVENT_KIND_COUNT] = {
        [EVENT_ZONE_START] = 1,          [EVENT_ZONE_END] = -1,    [EVENT_INFO] = NOT_PLAIN,
        [EVENT_THREAD_NAME] = NOT_PLAIN, [EVENT_WAIT] = NOT_PLAIN, [EVENT_DROPPED] = NOT_PLAIN,
        [EVENT_SPAN] = NOT_PLAIN,        [EVENT_MARK] = NOT_PLAIN};
    int64_t depth = (int64_t)thread->depth;
    for (; event < end; event++) {
        int64_t next_depth = depth + depth_steps[event->kind];
        if (TPROF_UNLIKELY(next_depth < 0 || next_depth > MAX_DEPTH || event->flags != 0))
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
        if (thread->reserved_depth == 0)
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
    if (thread->depth > MAX_DEPTH)
        thread->depth = MAX_DEPTH;
    thread->is_stopped = thread->depth > 0;
    while (thread->depth > 0) {
        capture_event end = {.time = thread->time, .kind = EVENT_ZONE_END, .flags = EVENT_UNFINISHED};
        if (keep_event(whole, thread, &end))
            clip_events(whole, thread, &end, 1);
    }
}
