/* The cases of a run, in order. A generated case has only its name until it is built. */
#ifndef CONFORMANCE_CASES_PLAN_H
#define CONFORMANCE_CASES_PLAN_H

#include "family.h"

enum { DEFAULT_SEED = 1 };

typedef struct planned_case {
    test_case test;
    const family *origin; /* NULL for a case that is complete already */
    size_t number;
    bool is_seeded; /* its content depends on the seed */
    bool is_built;
    uint64_t seed; /* that it was built with */
} planned_case;

typedef struct plan {
    planned_case *cases;
    size_t count, capacity;
} plan;

planned_case *plan_case(plan *whole);

/* Adds the vectors and then the generated cases of the modes whose bits are set. */
void plan_modes(plan *whole, unsigned modes);

/* Completes `planned->test`. Its bytes last until `store` is next used. */
void build_case(planned_case *planned, uint64_t seed, case_store *store);

#endif
