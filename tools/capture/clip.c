#include "stages.h"

#include "name_stack.h"

typedef struct clip_state {
    enum { BEFORE_RANGE, IN_RANGE, AFTER_RANGE } place;
    name_stack open; /* before the range */
    size_t depth;    /* within it */
} clip_state;

static void deliver(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    if (count > 0 && !whole->is_stopped)
        whole->receive(whole, thread, events, count);
}

static bool is_before_range(const capture *whole, const clip_state *clip, const capture_event *event)
{
    /* A zone that ends just as the range starts has no part in it. */
    return event->time < whole->options->start ||
           (event->time == whole->options->start && event->kind == EVENT_ZONE_END && clip->open.depth > 0);
}

static void remember(capture *whole, capture_thread *thread, const capture_event *event)
{
    if (whole->view == VIEW_STORED)
        return;
    if (event->kind == EVENT_ZONE_START) {
        name_stack_push(&thread->clip->open, event);
    } else if (event->kind == EVENT_ZONE_END) {
        thread->clip->open.depth--;
    } else if (event->kind == EVENT_THREAD_NAME) {
        capture_event name = *event;
        name.time = whole->options->start;
        deliver(whole, thread, &name, 1);
    }
}

/* Remembers events that all come before the range, and returns how many: none, if one names the thread. Only
 * the zones that they leave open matter, and going backward finds those with no branch that is hard to
 * predict. */
static size_t remember_many(clip_state *clip, const capture_event *events, size_t count)
{
    enum { MOST = 512 };
    const capture_event *left_open[MOST];
    size_t open_count = 0;
    ptrdiff_t unmatched_ends = 0;
    count = count < MOST ? count : MOST;
    for (const capture_event *event = events + count; event > events;) {
        event--;
        if (event->kind == EVENT_THREAD_NAME)
            return 0;
        unmatched_ends += (event->kind == EVENT_ZONE_END) - (event->kind == EVENT_ZONE_START);
        if (TPROF_UNLIKELY(unmatched_ends < 0)) {
            left_open[open_count++] = event;
            unmatched_ends = 0;
        }
    }
    clip->open.depth -= (size_t)unmatched_ends;
    while (open_count > 0)
        name_stack_push(&clip->open, left_open[--open_count]);
    return count;
}

static void enter_range(capture *whole, capture_thread *thread)
{
    clip_state *clip = thread->clip;
    capture_event start = {.time = whole->options->start, .kind = EVENT_ZONE_START, .flags = EVENT_CLIPPED};
    for (; clip->depth < clip->open.depth && start.time < whole->options->end; clip->depth++) {
        start.name = name_stack_at(&clip->open, clip->depth, &start.name_size);
        deliver(whole, thread, &start, 1);
    }
    clip->place = IN_RANGE;
}

static void leave_range(capture *whole, capture_thread *thread)
{
    clip_state *clip = thread->clip;
    capture_event end = {
        .time = whole->options->end, .name = no_name, .kind = EVENT_ZONE_END, .flags = EVENT_CLIPPED};
    for (; clip->depth > 0 && whole->view != VIEW_STORED; clip->depth--)
        deliver(whole, thread, &end, 1);
    clip->place = AFTER_RANGE;
}

void clip_events(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    if (whole->options->start == 0 && whole->options->end == NO_END) {
        deliver(whole, thread, events, count);
        return;
    }
    if (thread->clip == NULL)
        thread->clip = allocate(1, sizeof *thread->clip);
    clip_state *clip = thread->clip;
    size_t first = 0;
    if (count > 0 && events[count - 1].time < whole->options->start)
        first = whole->view == VIEW_STORED ? count : remember_many(clip, events, count);
    while (first < count && clip->place == BEFORE_RANGE) {
        if (is_before_range(whole, clip, &events[first]))
            remember(whole, thread, &events[first++]);
        else
            enter_range(whole, thread);
    }
    if (clip->place != IN_RANGE)
        return;
    size_t last = first;
    for (; last < count && events[last].time < whole->options->end; last++)
        clip->depth +=
            (size_t)(events[last].kind == EVENT_ZONE_START) - (size_t)(events[last].kind == EVENT_ZONE_END);
    deliver(whole, thread, events + first, last - first);
    if (last < count)
        leave_range(whole, thread);
}

void clip_finish(capture_thread *thread)
{
    if (thread->clip != NULL)
        name_stack_free(&thread->clip->open);
    free(thread->clip);
    thread->clip = NULL;
}
