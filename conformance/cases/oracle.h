/* What the reference implementation makes of any input. */
#ifndef CONFORMANCE_CASES_ORACLE_H
#define CONFORMANCE_CASES_ORACLE_H

#include "case.h"

/* Replaces what `into` holds with the reference adapter's output. */
mode_result reference_output(adapter_mode mode, view input, output *into);

/* Makes `store->input` the case's input, and works out all that follows from it. False if the annex
 * lets no runner send that input. */
bool derive_expectation(test_case *test, case_store *store);

#endif
