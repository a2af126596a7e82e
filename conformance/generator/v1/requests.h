/* The inputs of the adapter's writing modes for version 1. */
#ifndef CONFORMANCE_GENERATOR_V1_REQUESTS_H
#define CONFORMANCE_GENERATOR_V1_REQUESTS_H

#include "conformance/generator/choices.h"

/* Any of these may be joined with |. */
enum {
    REQUESTS_FOR_RECORDERS = 1, /* no checkpoint jump, and only the annex's fixed variable names */
    REQUESTS_WITH_BAD = 2,      /* one or more have no canonical encoding, given room */
    REQUESTS_END_BADLY = 4      /* for generate_bad_request: no later refusal can hide a missing check */
};

/* The input of the adapter's write mode: an events listing. */
size_t generate_requests(choices *source, unsigned flags, uint8_t *out, size_t capacity);

/* The same with exactly one way of being bad. Those are numbered, as faults are. */
size_t count_bad_requests(void);
size_t generate_bad_request(choices *source, size_t variant, unsigned flags, uint8_t *out, size_t capacity);

/* The requests of the write-bounded and write-threads modes, without the line that goes before them. */
size_t generate_shallow_requests(choices *source, uint8_t *out, size_t capacity);
size_t generate_thread_requests(choices *source, uint8_t *out, size_t capacity);

#endif
