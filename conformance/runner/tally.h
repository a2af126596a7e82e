/* What a run adds up to: by level, by requirement and as a whole. */
#ifndef CONFORMANCE_RUNNER_TALLY_H
#define CONFORMANCE_RUNNER_TALLY_H

#include "results.h"

#include <inttypes.h>

typedef struct tally {
    size_t passed, failed, known, skipped; /* `failed` leaves out the known failures */
    size_t unclear;  /* failed cases that cite a requirement, with no evidence against it */
    uint64_t digest; /* 48 bits, of the cases counted, whatever their outcomes and order */
} tally;

#define DIGEST_FORMAT "%012" PRIx64

static inline size_t cases_in(tally counts)
{
    return counts.passed + counts.failed + counts.known + counts.skipped;
}

tally tally_run(const suite_run *run);
tally tally_level(const suite_run *run, const level *counted);
tally tally_requirement(const suite_run *run, const char *id);

/* "met", "met but for times", "failed", "forfeited", "skipped", "incomplete" or "not run". */
const char *level_standing(const suite_run *run, const level *judged);

/* Those in which some case got another reply than a skip. */
unsigned answered_modes(const suite_run *run);

/* Adds a line for each reason that the run failed, other than a new failure of a case. */
void list_other_failures(output *out, const suite_run *run);

bool has_passed(const suite_run *run);

#endif
