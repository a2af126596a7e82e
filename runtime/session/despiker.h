/* Turns a session's chunks into version 1's multi-thread framing. Zeroed memory is one that has written none.
 */
#ifndef TPROF_DESPIKER_H
#define TPROF_DESPIKER_H

#include "buffer.h"
#include "sites.h"

#include <tprof/framing.h>
#include <tprof/reader2.h>

TPROF_BEGIN_HIDDEN

/* One of the framing's thread indices. */
typedef struct tprof_lane {
    uint32_t thread; /* that has it now */
    tprof2_decoder decoder;
    tprof_encoder encoder;
} tprof_lane;

typedef struct tprof_despiker {
    uint64_t dropped_events; /* of threads that found no index */
    uint64_t narrowings;
    unsigned lane_count;
    tprof_lane lanes[TPROF_MAX_THREADS];
} tprof_despiker;

/* Appends what one EVTS chunk becomes. Returns false if memory runs out. */
bool tprof_to_despiker(tprof_despiker *despiker, const tprof_sites *sites, const uint8_t *bytes, size_t size,
                       tprof_buffer *out);

TPROF_END_HIDDEN

#endif
