/* Big easy_profiler files to read. */
#ifndef BENCH_FOREIGN_PROF_FILE_H
#define BENCH_FOREIGN_PROF_FILE_H

#include "bench/reading/workload.h"

#include <stdio.h>

/* Writes the zones of a prepared workload as blocks of version 2.1, with a thread for each part, a
 * descriptor for each name and a clock of 3 GHz. */
void write_prof_file(FILE *file, const workload *stream);

#endif
