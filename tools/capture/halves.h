/* Reads the two halves of a large file at once, on two processors, for an analysis whose results can be
 * merged.
 *
 * The first half's receiver gets the events up to the middle, and its zones stay open. The second's gets
 * those zones' starts again, with their true times, and then the other events. Anything unusual, such as
 * damage, makes it give up in silence, so that a plain reading decides. */
#ifndef TOOLS_CAPTURE_HALVES_H
#define TOOLS_CAPTURE_HALVES_H

#include "source.h"

typedef struct halves_plan {
    capture_receiver *receive; /* it may give up, with capture_stop and a status other than EXIT_FINE */
    void *contexts[2];
    name_table *first_names; /* the second half has the capture's */

    /* The zones that a thread of the first half has left open. */
    const zone_stack *(*open_zones)(void *first, unsigned thread);

    /* Merges the first result into the second, or returns false. */
    bool (*merge)(void *first, void *second);
} halves_plan;

/* Returns false if the file is still to be read. `whole` has names, and has read nothing yet. */
bool read_halves(capture *whole, const input *in, const input_format *format, const halves_plan *plan);

#endif
