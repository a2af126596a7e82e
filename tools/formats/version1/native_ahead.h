/* Decodes a large raw stream or framing on a second thread, while the command works on the first. */
#ifndef TOOLS_FORMATS_VERSION1_NATIVE_AHEAD_H
#define TOOLS_FORMATS_VERSION1_NATIVE_AHEAD_H

#include "native_reader.h"
#include "tools/capture/source.h"

/* Sends the events of as much of the input as read_ahead takes. native_next goes on from there. */
void decode_ahead(source *from, native_reader *native);

#endif
