/* What a harness of the codec reads: the fuzzer's bytes, or what the generator makes of them. */
#ifndef FUZZ_SUPPORT_SUBJECT_H
#define FUZZ_SUPPORT_SUBJECT_H

#include "conformance/generator/v1/generator.h"
#include "fuzz/harness.h"

typedef struct subject {
    uint8_t *bytes; /* an exact_copy; free it */
    size_t size;
} subject;

typedef size_t subject_generator(choices *source, generated_class wanted, uint8_t *out, size_t capacity);

/* An input stands for itself, unless its first byte has event ID 31 and so opens no valid stream. Then
 * that byte says what to make of the others:
 *
 *     0x1f, 0x3f, 0x5f   they are the generator's choices, for a canonical, tolerated or damaged stream
 *     0x7f               they stand for themselves
 *     plus 0x80          a zone follows, as the fast loop stays clear of an input's end */
subject make_subject(subject_generator *generate, const uint8_t *data, size_t size);

/* A raw subject among some kilobytes of zones that take no time, as seeks and bulk reads need room. */
subject make_long_subject(choices *source, const uint8_t *data, size_t size);

#endif
