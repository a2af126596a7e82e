/* A restating whose zones are on the heap, and grow with the depth. */
#ifndef TOOLS_FORMATS_V2_RESTATING_H
#define TOOLS_FORMATS_V2_RESTATING_H

#include "tools/base/memory.h"

#include <tprof/encoder2.h>

/* Makes room for one more zone to start. The caller frees `zones`. */
static inline void make_room_to_restate(tprof2_restating *restating)
{
    if (restating->depth < TPROF2_MAX_RESTATED)
        RESERVE(restating->zones, restating->capacity, restating->depth + 1);
}

#endif
