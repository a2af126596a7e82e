/* The generator's part for version 2 of the format. It is used as v1/generator.h describes.
 *
 * A file has right checksums, unless a wrong one is its fault, so that a reader gets to what lies behind
 * them. */
#ifndef CONFORMANCE_GENERATOR_V2_GENERATOR_H
#define CONFORMANCE_GENERATOR_V2_GENERATOR_H

#include "conformance/generator/v1/generator.h"

/* With less capacity, these write nothing. */
#define FILE2_ROOM 128

size_t generate_file2(choices *source, generated_class wanted, uint8_t *out, size_t capacity);

/* The next two are numbered, and need a seeded source. */

/* The file would be valid but for that one fault. */
#define FAULT2_ROOM (1 << 17)
size_t count_faults2(void);
size_t generate_fault2(choices *source, size_t fault, uint8_t out[FAULT2_ROOM]);

/* A file that reaches one of the specification's limits, passes it by one, or has a fault in a large chunk.
 */
#define LIMIT2_ROOM (1 << 23)
size_t count_limits2(void);
size_t generate_limit2(choices *source, size_t number, uint8_t out[LIMIT2_ROOM]);

/* One short canonical file with every kind of chunk, event and field, for a sweep to damage byte by byte. */
#define TOUR2_ROOM 1024
#define TOUR2_CHUNKS 6
size_t generate_tour2(uint8_t out[TOUR2_ROOM]);

/* Changes one byte of a file that is not empty. */
void damage_file2(choices *source, uint8_t *file, size_t size);

/* Gives each whole chunk its right checksum. */
void mend_checksums2(uint8_t *file, size_t size);

/* The input of the adapter's write2 mode: a version 2 listing. */

/* With less capacity, these write nothing. */
#define REQUESTS2_ROOM 1024

size_t generate_requests2(choices *source, uint8_t *out, size_t capacity);

/* The same with one bad request, given 16 times that room. The ways of being bad are numbered. */
size_t count_bad_requests2(void);
size_t generate_bad_request2(choices *source, size_t variant, uint8_t *out, size_t capacity);

/* The same with zones about as deep as a chunk restates, or a text at one of the limits or a byte past it. */
size_t count_limit_requests2(void);
size_t generate_limit_requests2(choices *source, size_t number, uint8_t out[LIMIT2_ROOM]);

#endif
