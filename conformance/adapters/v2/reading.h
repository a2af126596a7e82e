/* Reads a version 2 file with the reference codec alone. */
#ifndef CONFORMANCE_ADAPTERS_V2_READING_H
#define CONFORMANCE_ADAPTERS_V2_READING_H

#include "conformance/adapters/mode_result.h"

#include <tprof/format2.h>

/* Any of them may be NULL. A restated event has the offset of its chunk. */
typedef struct receivers2 {
    FILE *listing;
    void (*on_event)(void *context, uint64_t offset);
    void (*on_finding)(void *context, tprof2_finding finding, uint64_t offset);
    void *context;
} receivers2;

mode_result read_file2(const uint8_t *input, size_t size, const receivers2 *receivers);

/* The events2 mode. */
mode_result list_file2(const uint8_t *input, size_t size, FILE *out);

#endif
