/* The write2 mode, done with the reference codec alone. */
#ifndef CONFORMANCE_ADAPTERS_V2_WRITING_H
#define CONFORMANCE_ADAPTERS_V2_WRITING_H

#include "conformance/adapters/mode_result.h"

/* After a refusal, the result's offset is that of the bad line. */
mode_result write_file2(const uint8_t *input, size_t size, FILE *out);

#endif
