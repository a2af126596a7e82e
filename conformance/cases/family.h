/* A family is a numbered series of generated inputs. */
#ifndef CONFORMANCE_CASES_FAMILY_H
#define CONFORMANCE_CASES_FAMILY_H

#include "case.h"

#include "conformance/generator/choices.h"

typedef struct order {
    adapter_mode mode;
    size_t number;
    choices source;    /* the same for each mode */
    output *input;     /* empty, for the family to fill */
    size_t piece_size; /* for the family to set, if it wishes */
} order;

enum { PAST_16_BITS = (1 << 16) + 500, PAST_20_BITS = (1 << 20) + 500 };

/* At the end of the input so far. */
static inline uint8_t *room(order *wanted, size_t capacity)
{
    return (uint8_t *)output_reserve(wanted->input, capacity);
}

/* For a family whose input arrives in pieces. */
static inline size_t piece_size_for(const order *wanted)
{
    static const uint16_t sizes[] = {1, 1, 1, 2, 3, 7, 100, 1000, 4095};
    return sizes[wanted->number % COUNT_OF(sizes)];
}

typedef struct family {
    const char *name;
    void (*make)(order *wanted);
    unsigned modes;
    size_t count;
    const char *reason;
    const char *requirement; /* one that it tests beyond those that the oracle finds, or NULL */
} family;

/* Each ends with an entry that has no name. */
const family *seeded_families(void);
const family *large_families(void);
const family *seeded_families2(void);
const family *large_families2(void);

#endif
