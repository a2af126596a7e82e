/* The stages between a source and the receiver: nest, then clip. Private to this folder. */
#ifndef TOOLS_CAPTURE_STAGES_H
#define TOOLS_CAPTURE_STAGES_H

#include "capture.h"

/* Gives the events the promises of VIEW_NESTED or VIEW_ANALYSIS, in place, and passes them on. Returns
 * false, having passed on those before it, at a zone deeper than MAX_DEPTH. */
bool nest_events(capture *whole, capture_thread *thread, capture_event *events, size_t count);

/* Ends the zones still open. */
void nest_finish(capture *whole, capture_thread *thread);

/* Each of these may turn the event into another, and returns whether to pass it on. They take a start with
 * EVENT_RESERVED, a variable inside a reserved zone, and the end of that zone. */
bool read_reserved_start(const capture *whole, capture_thread *thread, capture_event *event);
bool read_reserved_variable(const capture *whole, capture_thread *thread, capture_event *event);
bool read_reserved_end(const capture *whole, capture_thread *thread, capture_event *event);

/* Passes on what lies in the time range. */
void clip_events(capture *whole, capture_thread *thread, capture_event *events, size_t count);

#endif
