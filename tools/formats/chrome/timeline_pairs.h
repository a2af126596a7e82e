/* Finds each start's end. An end closes the latest open zone of its name, or else the innermost one. */
#ifndef TOOLS_FORMATS_CHROME_TIMELINE_PAIRS_H
#define TOOLS_FORMATS_CHROME_TIMELINE_PAIRS_H

#include "timeline.h"

/* Turns the starts of a timeline that is sorted by time into whole zones, and spends its ends. */
void timeline_pair(timeline *line, timeline_context *context, bool was_in_order);

#endif
