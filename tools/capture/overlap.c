/* Dumps of one run are windows on the same events. They are read in order of time, so what a thread repeats
 * in a later one is all that comes up to the point which it has reached. */
#include "stages.h"

typedef struct thread_position {
    uint64_t time;
    uint64_t count; /* of the events at that time, which a coarse clock gives to many */
    uint64_t depth;
} thread_position;

typedef struct thread_progress {
    const listed_file *file;  /* that gave its latest event, or NULL */
    thread_position reached;  /* in that file */
    thread_position repeated; /* in a later one */
    const listed_file *repeating_file;
} thread_progress;

/* A thread's name does not count, as each file restates it. */
static thread_position position_after(thread_position at, const capture_event *event)
{
    return (thread_position){event->time,
                             (event->time == at.time ? at.count : 0) + (event->kind != EVENT_THREAD_NAME),
                             at.depth + (uint64_t)depth_step(event)};
}

static size_t count_repeated(thread_progress *own, const listed_file *file, const capture_event *events,
                             size_t count)
{
    if (own->repeating_file != file)
        own->repeated = (thread_position){0};
    own->repeating_file = file;
    for (size_t i = 0; i < count; i++) {
        thread_position next = position_after(own->repeated, &events[i]);
        if (next.time != own->reached.time ? next.time > own->reached.time : next.count > own->reached.count)
            return i;
        own->repeated = next;
    }
    return count;
}

overlap find_overlap(source *from, const capture_thread *thread, capture_event *events, size_t count)
{
    for (size_t i = 0; i < count && events[i].time < from->file->since; i++) {
        events[i].time = from->file->since;
        events[i].flags |= EVENT_CLIPPED;
    }
    size_t number = thread->index - from->first_thread;
    EXTEND(from->progress, from->progress_count, from->progress_capacity, number + 1);
    thread_progress *own = &from->progress[number];
    overlap found = {.time = own->reached.time};
    if (own->file != NULL && own->file != from->file) {
        found.repeated = count_repeated(own, from->file, events, count);
        if (found.repeated == count)
            return found;
        if (own->reached.depth > own->repeated.depth)
            found.lost_ends = own->reached.depth - own->repeated.depth;
        own->reached.depth = own->repeated.depth;
    }
    own->file = from->file;
    for (size_t i = found.repeated; i < count; i++)
        own->reached = position_after(own->reached, &events[i]);
    return found;
}
