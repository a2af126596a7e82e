/* Hands events to an analysis on a second processor, while the first reads on. The analysis gets the same
 * events in the same order as without it.
 *
 *     relay aside = {.take = take, .context = &state};
 *     ... relay_pass(&aside, thread->index, events, count) for each batch ...
 *     relay_finish(&aside);
 *
 * Until then `take` may touch only its own state: not the capture, its names or an event's text. */
#ifndef TOOLS_CAPTURE_RELAY_H
#define TOOLS_CAPTURE_RELAY_H

#include "event.h"

/* Zero it, and set the first group. */
typedef struct relay {
    void (*take)(void *context, unsigned thread, const capture_event *events, size_t count);
    void *context;

    /* Private. */
    uint64_t passed;
    struct relay_ring *ring; /* NULL while this thread takes the events itself */
} relay;

void relay_pass(relay *aside, unsigned thread, const capture_event *events, size_t count);

/* Returns once all events have been taken. */
void relay_finish(relay *aside);

#endif
