/* The input of the adapter's write2 mode: a version 2 listing. */
#ifndef CONFORMANCE_GENERATOR_V2_REQUESTS_H
#define CONFORMANCE_GENERATOR_V2_REQUESTS_H

#include "conformance/generator/choices.h"

/* With less capacity, these write nothing. */
#define REQUESTS2_ROOM 1024

size_t generate_requests2(choices *source, uint8_t *out, size_t capacity);

/* The same with one bad request, given 16 times that room. The ways of being bad are numbered. */
size_t count_bad_requests2(void);
size_t generate_bad_request2(choices *source, size_t variant, uint8_t *out, size_t capacity);

#endif
