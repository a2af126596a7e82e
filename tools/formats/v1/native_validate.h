/* Bulk validation of a raw stream or the framing, from a file or a pipe, in bounded memory. */
#ifndef TOOLS_FORMATS_V1_NATIVE_VALIDATE_H
#define TOOLS_FORMATS_V1_NATIVE_VALIDATE_H

#include "native_reader.h"

#include <tprof/reference.h>

typedef void finding_receiver(void *context, const tprof_finding *finding);

/* Reads to the end or the first fault, which `native` then holds. Returns the number of findings. */
uint64_t validate_threads(native_reader *native, finding_receiver *receive, void *context);

#endif
