/* Turns a counter event into a variable for each of its series. */
#ifndef TOOLS_FORMATS_CHROME_COUNTER_H
#define TOOLS_FORMATS_CHROME_COUNTER_H

#include "event.h"
#include "timeline.h"

/* Returns how many it added. */
size_t add_counter(timeline *line, name_table *names, chrome_event *event, int64_t time);

#endif
