/* The captures of real programs in captures/, as workloads and as files. --quick takes their beginnings. */
#ifndef BENCH_READING_CAPTURES_H
#define BENCH_READING_CAPTURES_H

#include "inputs.h"

/* Each thread's stream is one part. */
void fill_from_capture(workload *stream);

/* Writes it to a descriptor. A capture that was recorded in `format` stays as it is. */
void unpack_capture(int into, const char *capture, const char *format);

/* The same, in the file's format. */
void write_capture(input_file *file);

#endif
