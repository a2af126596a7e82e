/* Makes a failing case's input as small as it can while the failure stays the same. */
#ifndef CONFORMANCE_RUNNER_SHRINK_H
#define CONFORMANCE_RUNNER_SHRINK_H

#include "conformance/judge/judge.h"
#include "results.h"

typedef struct shrink_request {
    connection *line;
    bool ignores_times;
    const case_result *original;
    double deadline;
} shrink_request;

/* `made` is the verdict on the last reply on the request's line. */
bool fails_alike(const shrink_request *request, const verdict *made);

/* Changes `test`, whose bytes are then in `store`. False if time ran out while there was more to try. */
bool shrink(const shrink_request *request, test_case *test, case_store *store);

#endif
