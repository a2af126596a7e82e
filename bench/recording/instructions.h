#ifndef BENCH_RECORDING_INSTRUCTIONS_H
#define BENCH_RECORDING_INSTRUCTIONS_H

#include "trials.h"

/* What a zone or an event of the case takes on its thread, on the usual path. NAN if it cannot be counted. */
double count_instructions(const recording_case *of);

#endif
