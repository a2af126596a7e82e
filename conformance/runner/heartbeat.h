/* Progress on standard error: one line redrawn on a terminal, and a plain one now and then in a log. */
#ifndef CONFORMANCE_RUNNER_HEARTBEAT_H
#define CONFORMANCE_RUNNER_HEARTBEAT_H

#include <stddef.h>

/* The plain lines come from a thread of their own, so that one slow case is no silence. 0 asks for none. */
void start_heartbeat(double interval_seconds);
void stop_heartbeat(void);

/* Any thread may call this. The strings must stay in place. */
void note_progress(const char *activity, size_t done, size_t total, const char *unit);

#endif
