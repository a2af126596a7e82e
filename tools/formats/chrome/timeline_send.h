/* Puts a timeline in order, nests its zones and sends it. */
#ifndef TOOLS_FORMATS_CHROME_TIMELINE_SEND_H
#define TOOLS_FORMATS_CHROME_TIMELINE_SEND_H

#include "timeline.h"

/* Sends the events, after the thread's name unless that is empty. That uses the items up. */
void timeline_send(timeline *line, uint32_t thread_name, timeline_context *context, source *from,
                   capture_thread *thread);

#endif
