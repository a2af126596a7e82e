/* One mistake fails many cases. Failures that look alike are counted as one cause. */
#ifndef CONFORMANCE_RUNNER_CAUSES_H
#define CONFORMANCE_RUNNER_CAUSES_H

#include "results.h"

typedef struct cause {
    size_t example; /* the index of its first case, and of a new failure if it has one */
    size_t failed, known;
    bool spoils_valid_input;
} cause;

typedef struct cause_list {
    cause *causes;
    size_t count, capacity;
} cause_list;

/* New failures come first, then those on valid input, then the commonest. The caller frees `causes`. */
cause_list causes_in(const suite_run *run, const level *failed);

bool have_one_cause(const case_result *one, const case_result *other);

#endif
