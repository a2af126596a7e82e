/* A family is a numbered series of generated inputs. */
#ifndef CONFORMANCE_RUNNER_FAMILY_H
#define CONFORMANCE_RUNNER_FAMILY_H

#include "case.h"

#include "conformance/generator/choices.h"

typedef struct order {
    adapter_mode mode;
    size_t number;
    choices source;    /* the same for each mode */
    output *input;     /* empty, for the family to fill */
    size_t piece_size; /* for the family to set, if it wishes */
} order;

typedef struct family {
    const char *name;
    void (*make)(order *wanted);
    unsigned modes;
    size_t count;
    const char *reason;
} family;

/* Each ends with an entry that has no name. */
const family *seeded_families(void);
const family *large_families(void);

#endif
