/* Version 1's writing modes. Each is as run_mode describes. */
#ifndef CONFORMANCE_ADAPTERS_WRITING_H
#define CONFORMANCE_ADAPTERS_WRITING_H

#include "mode_result.h"

mode_result write_stream(const uint8_t *input, size_t size, FILE *out);
mode_result write_bounded(const uint8_t *input, size_t size, FILE *out);
mode_result write_threads(const uint8_t *input, size_t size, FILE *out);

#endif
