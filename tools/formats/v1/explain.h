/* Bytes beside their meaning, field by field. */
#ifndef TOOLS_FORMATS_V1_EXPLAIN_H
#define TOOLS_FORMATS_V1_EXPLAIN_H

#include "tools/base/output.h"

#include <tprof/status.h>

typedef struct explain_request {
    const uint8_t *bytes; /* the whole input */
    size_t size;
    bool is_framed;

    /* Chooses the events and chunk headers to show; NULL shows all. A header comes as a NULL event. */
    bool (*shows)(const void *context, unsigned thread, uint64_t offset, const tprof_event *event);
    const void *context;
} explain_request;

/* A fault is always shown. Returns how the input ended, and where in `*offset`. */
tprof_status explain(output *out, const explain_request *request, uint64_t *offset);

#endif
