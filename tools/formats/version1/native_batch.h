/* A thread's bytes, as the events that commands consume. */
#ifndef TOOLS_FORMATS_VERSION1_NATIVE_BATCH_H
#define TOOLS_FORMATS_VERSION1_NATIVE_BATCH_H

#include "tools/capture/event.h"

#include <tprof/internal/named.h>

/* Fills `batch` with up to `room` events, and returns how many there were. Names lie in the piece,
 * except that the first event's lies in the decoder if it began in the piece before. */
size_t decode_batch(tprof_named_reader *events, capture_event *batch, size_t room);

#endif
