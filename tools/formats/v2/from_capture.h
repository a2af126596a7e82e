/* What version 2's file and listing take from a capture. */
#ifndef TOOLS_FORMATS_V2_FROM_CAPTURE_H
#define TOOLS_FORMATS_V2_FROM_CAPTURE_H

#include "events.h"
#include "tools/base/message.h"
#include "tools/capture/capture.h"

/* An event's name or text, with its file and line if it has them. */
tprof2_site site_of_event(const capture *whole, const capture_event *event);

/* `first` is the first thread to have events, or NULL. */
tprof2_header header_of_capture(const capture *whole, const capture_thread *first);

/* Zones that were unfinished stay so. A span cannot, and is stored as far as it goes. */
static inline bool is_stored_event(const capture_event *event)
{
    if (event->kind == EVENT_SPAN)
        count_if_unfinished(event);
    return event->kind == EVENT_SPAN || !(event->flags & EVENT_UNFINISHED);
}

/* A capture that is damaged or unfinished gets no end. */
static inline bool is_whole_capture(const capture *whole, int status)
{
    return status == EXIT_FINE && !whole->is_unfinished;
}

/* Call once for each thread. `taken` is empty at first. */
uint32_t number_of_thread(name_table *taken, const capture *whole, const capture_thread *thread);

#endif
