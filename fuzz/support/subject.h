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

/* The seeds in fuzz/limits stand for the generator's first inputs at the format's limits, and one other input
 * in 2,000, picked by its hash, for any of them. These are large, but a change to such an input gives an
 * ordinary one, so they never crowd a corpus. Returns no bytes for an ordinary input. */
subject make_limit_subject(size_t (*generate)(choices *, size_t number, uint8_t *out), size_t room,
                           const uint8_t *data, size_t size);

/* The saved input may be only a recipe, so this shows the subject itself: in hex, or as a file if it is long.
 */
void show_subject(subject shown);

/* A raw subject among some kilobytes of zones that take no time, as seeks and bulk reads need room. */
subject make_long_subject(choices *source, const uint8_t *data, size_t size);

#endif
