/* The source of every decision that the generator makes: a seed, or the bytes a fuzzer supplies.
 * The same source gives the same choices on every machine. */
#ifndef CONFORMANCE_GENERATOR_CHOICES_H
#define CONFORMANCE_GENERATOR_CHOICES_H

#include "tools/base/memory.h"

#include <tprof/format.h>

#define CHOOSE_FROM(source, array) ((array)[choose_below(source, COUNT_OF(array))])

typedef struct choices {
    bool is_seeded;
    uint64_t state;
    const uint8_t *bytes;
    size_t left;
} choices;

choices choices_from_seed(uint64_t seed);

/* The bytes must stay in place. Once they are spent, every choice is 0. */
choices choices_from_bytes(const uint8_t *bytes, size_t size);
bool choices_are_spent(const choices *source);

/* From 0 to bound - 1; the bound is 1 or more. */
uint64_t choose_below(choices *source, uint64_t bound);
bool choose_one_in(choices *source, uint64_t odds);

/* The rest favour the values that implementations get wrong. */

/* From 0 to 2^bits - 1, for up to 56 bits. */
uint64_t choose_number(choices *source, unsigned bits);
uint32_t choose_value(choices *source, tprof_type type);

/* Replaces the `size` bytes in `name`, which may be none, with a canonical name, and returns its size.
 * The new name is sometimes the old one, or nearly. */
size_t choose_name(choices *source, uint8_t name[TPROF_MAX_NAME], size_t size);

#endif
