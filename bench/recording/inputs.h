#ifndef BENCH_RECORDING_INPUTS_H
#define BENCH_RECORDING_INPUTS_H

#include "recorders.h"

/* A trial is short, so that most fall between two interruptions. */
#define BENCH_ROUNDS ((size_t)12800)

/* Room for a round with the longest names, in any format. */
#define BENCH_ROUND_ROOM ((size_t)BENCH_ROUND * 256)
#define BENCH_ROOM (BENCH_ROUNDS * BENCH_ROUND_ROOM)

extern bench_inputs bench_current_inputs;

void bench_make_inputs(void);
void bench_release_buffers(void);

#endif
