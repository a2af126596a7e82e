/* Version 1 streams with one fault each. */
#ifndef CONFORMANCE_GENERATOR_V1_FAULTS_H
#define CONFORMANCE_GENERATOR_V1_FAULTS_H

#include "conformance/generator/choices.h"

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

#endif
