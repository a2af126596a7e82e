/* Binary search by time in a raw stream that is on disk. */
#ifndef TOOLS_FORMATS_VERSION1_NATIVE_SEEK_H
#define TOOLS_FORMATS_VERSION1_NATIVE_SEEK_H

#include "tools/base/input.h"

/* Moves a regular file to a checkpoint shortly before the first event at or after `ns`, or to its start. */
void seek_before_time(input *in, uint64_t ns);

#endif
