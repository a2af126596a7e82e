/* An output file that takes its name only once it is complete, so that a failed run harms nothing. */
#ifndef TOOLS_BASE_OUTPUT_FILE_H
#define TOOLS_BASE_OUTPUT_FILE_H

#include "output.h"

/* NULL or "-" is standard output. A device or a pipe is written directly. */
output *output_open(const char *path);

/* As output_open, but refuses to send the bytes to a terminal. */
output *output_open_binary(const char *path);

/* With EXIT_FINE the file takes its name. Otherwise it holds the result for the intact part of a damaged
 * input: if that would replace a file that has content, it goes beside it as PATH.partial. */
void output_close(output *out, int status);

/* Closes it and leaves no file, for a run that has no result. */
void output_discard(output *out);

/* The two joined, with a number after them if a file has that name. The caller frees it. */
char *unused_path(const char *path, const char *suffix);

#endif
