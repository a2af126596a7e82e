/* The same on the command's inputs and outputs. */
#ifndef TOOLS_FORMATS_V2_STREAM_H
#define TOOLS_FORMATS_V2_STREAM_H

#include "file.h"
#include "tools/base/input.h"
#include "tools/base/output.h"

/* Reads the next chunk, and skips it in the input, where its bytes stay until the next read. */
tprof_status read_next_chunk(input *in, tprof2_file *file, tprof2_chunk *chunk);

/* As walk_bytes. */
bool walk_input(file_walk *walk, input *in, tprof2_chunk *chunk);

/* Says what is wrong, if anything, and returns the exit status. */
int report_version2_end(const char *name, const tprof2_file *file);

file_writer writer_to(output *out);

/* For an event that is known to be good. */
void write_good_event(file_writer *writer, tprof2_encoder *thread, const tprof2_event *event);

#endif
