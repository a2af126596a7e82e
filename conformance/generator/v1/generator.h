/* The structure-aware generator that the conformance runner and the fuzz harnesses share.
 *
 *     choices source = choices_from_bytes(data, size);    or choices_from_seed(seed)
 *     uint8_t stream[4096];
 *     size_t used = generate_stream(&source, GENERATE_TOLERATED, stream, sizeof stream);
 *
 * Each function writes until `capacity` is nearly full or the choices are spent, and returns the size.
 * None allocates. Link $(GENERATOR_SOURCES) and libtprof. */
#ifndef CONFORMANCE_GENERATOR_V1_GENERATOR_H
#define CONFORMANCE_GENERATOR_V1_GENERATOR_H

#include "faults.h"
#include "requests.h"

typedef enum generated_class {
    GENERATE_CANONICAL, /* always canonical */
    GENERATE_TOLERATED, /* always valid, and with findings unless very short */
    GENERATE_DAMAGED,   /* nearly always invalid */
    GENERATED_CLASSES
} generated_class;

size_t generate_stream(choices *source, generated_class wanted, uint8_t *out, size_t capacity);
size_t generate_framing(choices *source, generated_class wanted, uint8_t *out, size_t capacity);

/* The input of the adapter's seek mode: a line of offsets, then a valid stream. */
size_t generate_seek(choices *source, generated_class wanted, uint8_t *out, size_t capacity);

#endif
