/* Waits and losses, in formats that have no event for them: an unsigned variable with a reserved name. */
#ifndef TOOLS_CAPTURE_TOTALS_H
#define TOOLS_CAPTURE_TOTALS_H

#include "event.h"

/* If the name is a total's, gives the event that kind and reason, and returns true. */
bool become_total(capture_event *event, name_text name);

/* The padded name of an EVENT_WAIT or an EVENT_DROPPED. */
name_text name_of_total(const capture_event *event);

#endif
