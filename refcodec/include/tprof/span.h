/* A span is a stretch of bytes in framing.h, and a stretch of time in recorder.h. One program may use
 * both, so one type serves. */
#ifndef TPROF_SPAN_H
#define TPROF_SPAN_H

#include "format.h"

typedef struct tprof_span {
    /* From tprof_next_span: as much of one chunk's body as lies in the current piece. */
    unsigned thread;
    bool opens_chunk;
    uint64_t offset;
    const uint8_t *bytes;
    size_t size;

    /* From tprof_span_begin. Private. */
    bool has_begun;
    uint64_t start;
} tprof_span;

#endif
