/* An output file that takes its name only once it is complete, so that a failed run harms nothing. */
#ifndef TOOLS_BASE_OUTPUT_FILE_H
#define TOOLS_BASE_OUTPUT_FILE_H

#include "output.h"

/* NULL or "-" is standard output. A link is followed. A device, a pipe or a file that is open already, as
 * /dev/stdout is, is written directly. */
output *output_open(const char *path);

/* Whether it is none of those that are written directly, so that other files may go beside it. */
bool output_is_own_file(const output *out);

/* As output_open, but refuses to send the bytes to a terminal. */
output *output_open_binary(const char *path);

/* Ends the writing ahead of output_close, for files that should all get their names or none. */
void output_complete(output *out);

/* With EXIT_FINE the file takes its name. Otherwise it holds the result for the intact part of a damaged
 * input: if that would replace a file that has content, it goes beside it as PATH.partial. */
void output_close(output *out, int status);

/* Closes it and leaves no file, for a run that has no result. */
void output_discard(output *out);

/* The two joined, with a number after them if a file has that name. The caller frees it. */
char *unused_path(const char *path, const char *suffix);

#endif
