#ifndef BENCH_RECORDING_AUDIT_H
#define BENCH_RECORDING_AUDIT_H

#include "trials.h"

/* The calls of bench_found_start, less those of bench_found_end. */
extern int64_t bench_open_zones;

/* The census lists each start, and with NULL each end, that the recording must hold. */
void bench_ask(const char *name, bool needs_reading);

/* Ends the program unless the recorder's nesting, names, times and readings of the clock are right. If
 * none of that can be seen, returns the fewest nanoseconds in which a unit could honestly be recorded; else
 * 0. */
double audit_recorder(const recording_case *of, size_t rounds);

#endif
