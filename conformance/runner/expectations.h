/* Holds a run to its known failures: those cases must fail, and no others. */
#ifndef CONFORMANCE_RUNNER_EXPECTATIONS_H
#define CONFORMANCE_RUNNER_EXPECTATIONS_H

#include "results.h"

/* For each mode, the lowest class of input on which a known failure's mistake could show. */
typedef struct mistake_reach {
    input_class lowest[MODE_COUNT];
} mistake_reach;

/* Reads the file, if there is one, and marks the cases that it covers. */
mistake_reach expect_known_failures(suite_run *run);

/* Builds it with the run's seed. But no list can foresee which cases of a new seed a known mistake will
 * fail, so one that it might is built with the list's seed, and true is returned. */
bool build_judgeable_case(suite_run *run, size_t index, const mistake_reach *reach, case_store *store);

void find_stale_entries(suite_run *run);

#endif
