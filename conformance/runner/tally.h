/* What a run adds up to: by level, by requirement and as a whole. */
#ifndef CONFORMANCE_RUNNER_TALLY_H
#define CONFORMANCE_RUNNER_TALLY_H

#include "run.h"

typedef struct tally {
    size_t passed, failed, known, skipped; /* `failed` leaves out the known failures */
} tally;

static inline size_t cases_in(tally counts)
{
    return counts.passed + counts.failed + counts.known + counts.skipped;
}

tally tally_run(const suite_run *run);
tally tally_level(const suite_run *run, conformance_level level);
tally tally_requirement(const suite_run *run, const char *id);

/* "met", "met but for times", "failed", "forfeited", "skipped", "incomplete" or "not run". */
const char *level_standing(const suite_run *run, conformance_level level);

/* NULL if the run passed; otherwise why not, in a few words. */
const char *why_run_failed(const suite_run *run);

#endif
