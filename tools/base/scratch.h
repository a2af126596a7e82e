/* Files that have no name, and so go with the command however it ends. */
#ifndef TOOLS_BASE_SCRATCH_H
#define TOOLS_BASE_SCRATCH_H

#include "input.h"

/* In TMPDIR, which tmpfile would ignore. Returns a descriptor for reading and writing. */
int create_scratch_file(void);

/* Lets a pipe be read more than once, by moving it to a scratch file. None of it may have been skipped. */
void make_seekable(input *in);

#endif
