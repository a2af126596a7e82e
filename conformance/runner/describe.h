/* Tells an implementer what to fix. */
#ifndef CONFORMANCE_RUNNER_DESCRIBE_H
#define CONFORMANCE_RUNNER_DESCRIBE_H

#include "judge.h"

/* Prints the requirements, the explained bytes, the first line that differs and the adapter's own
 * messages. The text is safe for a terminal. */
void describe_failure(output *out, const test_case *test, const reply *answer, const verdict *made);

#endif
