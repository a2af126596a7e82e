/* The captures of real programs in captures/, as workloads and as files. --quick takes their beginnings. */
#ifndef BENCH_READING_CAPTURES_H
#define BENCH_READING_CAPTURES_H

#include "inputs.h"

/* Each thread's stream is one part. */
void fill_from_capture(workload *stream);

/* In the file's `format`. A capture that was recorded in that format stays as it is. */
void write_capture(input_file *file);

#endif
