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

#include "conformance/generator/choices.h"

typedef enum generated_class {
    GENERATE_CANONICAL, /* always canonical */
    GENERATE_TOLERATED, /* always valid, and with findings unless very short */
    GENERATE_DAMAGED,   /* nearly always invalid */
    GENERATED_CLASSES
} generated_class;

size_t generate_stream(choices *source, generated_class wanted, uint8_t *out, size_t capacity);
size_t generate_framing(choices *source, generated_class wanted, uint8_t *out, size_t capacity);

/* Random events about as deep as a zone reader must follow, or much deeper. The depths are numbered. */
#define LIMIT_ROOM (1 << 19)
enum { LIMIT_COUNT = 4 };
size_t generate_limit(choices *source, size_t number, uint8_t out[LIMIT_ROOM]);

/* The input of the adapter's seek mode: a line of offsets, then a valid stream. */
size_t generate_seek(choices *source, generated_class wanted, uint8_t *out, size_t capacity);

/* faults.c: version 1 streams with one fault each. */

/* Faults are numbered, so that a sweep can put each one at each place in an event. The stream is
 * invalid if the capacity is at least FAULT_ROOM, and would be valid but for that one fault. */
#define FAULT_ROOM 640
size_t count_faults(void);
size_t generate_fault(choices *source, size_t fault, uint8_t *out, size_t capacity);

/* The same for each kind of fault at each place in a stream: first; straight after each kind of event, which
 * includes where a name is due; and, given FAULT_BUFFER more capacity, where a reader refills its buffer. */
#define FAULT_BUFFER (1 << 16)
size_t count_placed_faults(void);
size_t generate_placed_fault(choices *source, size_t number, uint8_t *out, size_t capacity);

/* requests.c: the inputs of the adapter's writing modes for version 1. */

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
