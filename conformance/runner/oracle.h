/* What the reference implementation makes of any input. */
#ifndef CONFORMANCE_RUNNER_ORACLE_H
#define CONFORMANCE_RUNNER_ORACLE_H

#include "case.h"

#include <tprof/reference.h>

typedef struct stream_survey {
    tprof_status status; /* TPROF_DONE or the fault */
    uint64_t offset;
    unsigned findings; /* a bit for each kind */
    tprof_finding first_finding;
    uint64_t depth; /* the greatest */
} stream_survey;

typedef struct finding_list {
    tprof_finding *findings;
    size_t count, capacity;
} finding_list;

/* Adds each finding to `all`, unless that is NULL. */
stream_survey survey_stream(view stream, finding_list *all);
stream_survey survey_framing(view framing, finding_list *all);

/* Replaces what `into` holds with the reference adapter's output. */
mode_result reference_output(adapter_mode mode, view input, output *into);

/* Makes `store->input` the case's input, and works out all that follows from it. False if the annex
 * lets no runner send that input. */
bool derive_expectation(test_case *test, case_store *store);

#endif
