/* The flight recorder: the newest chunks of a session, and what the older ones leave open. */
#ifndef TPROF_FLIGHT_H
#define TPROF_FLIGHT_H

#include "output.h"

typedef struct tprof_flight tprof_flight;

/* Keeps `limit` bytes. With `slow_ns` above 0 it watches for longer zones called `frame_name`, which
 * it copies. Answers NULL if memory runs out. */
tprof_flight *tprof_internal_new_flight(size_t limit, const char *frame_name, uint64_t slow_ns);
void tprof_internal_free_flight(tprof_flight *flight);

/* Takes a canonical chunk, going over the limit unless it may forget. Answers whether a slow frame ends in
 * it. */
bool tprof_internal_keep_chunk(tprof_flight *flight, const tprof_outgoing_chunk *chunk, bool may_forget);

/* Writes a canonical capture. Answers 0 or an errno value. */
int tprof_internal_dump_flight(const tprof_flight *flight, tprof_output *output);

#endif
