/* A version 2 file's bytes beside their meaning, field by field. */
#ifndef TOOLS_FORMATS_V2_EXPLAIN_H
#define TOOLS_FORMATS_V2_EXPLAIN_H

#include "tools/base/output.h"

#include <tprof/decoder2.h>

/* Chooses the events to show. The opening of a chunk comes as a NULL event. */
typedef bool event_filter(const void *context, uint32_t thread, uint64_t offset, const tprof2_event *event);

/* With `shows` NULL it shows all. A fault is always shown. Returns how the input ended. */
tprof2_file explain_version2(output *out, const uint8_t *bytes, size_t size, event_filter *shows,
                             const void *context);

#endif
