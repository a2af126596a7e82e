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

stream_survey survey_stream(view stream);

/* Replaces what `into` holds with the reference adapter's output. */
mode_result reference_output(adapter_mode mode, view input, output *into);

/* Makes `store->input` the case's input, and works out all that follows from it. False if the annex
 * lets no runner send that input. */
bool derive_expectation(test_case *test, case_store *store);

#endif
