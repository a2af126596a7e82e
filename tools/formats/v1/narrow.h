/* Fits an event into what a stream or a listing can hold, and counts what that loses. */
#ifndef TOOLS_FORMATS_V1_NARROW_H
#define TOOLS_FORMATS_V1_NARROW_H

#include "tools/base/loss.h"
#include "tools/capture/event.h"

/* Rounds to the nearest tick, which keeps the order of times. */
static inline uint64_t narrow_time(uint64_t ns)
{
    uint64_t ticks = (ns + TPROF_NS_PER_TICK / 2) / TPROF_NS_PER_TICK;
    if (TPROF_UNLIKELY(ticks * TPROF_NS_PER_TICK != ns))
        count_loss("times rounded to a tick of 100 ns", 1);
    return ticks;
}

/* The size of the name once it is cut between characters, if need be, which is counted. */
size_t narrow_name_size(const uint8_t *name, size_t size, size_t room);

void narrow_value(const capture_event *variable, tprof_type *type, uint32_t *bits);

#endif
