/* Tells an implementer what to fix. */
#ifndef CONFORMANCE_JUDGE_DESCRIBE_H
#define CONFORMANCE_JUDGE_DESCRIBE_H

#include "conformance/runner/process.h"
#include "verdict.h"

/* Prints the requirements, the explained bytes, the first line that differs and the adapter's own
 * messages. The text is safe for a terminal. */
void describe_failure(output *out, const test_case *test, const reply *answer, const verdict *made);

/* The first line of its standard error that is not empty, escaped, for the caller to free; or NULL. */
char *first_message(const reply *answer);

/* Messages often quote an index or an address, so digits are left out. Either may be NULL. */
bool messages_are_alike(const char *one, const char *other);

#endif
