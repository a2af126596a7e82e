/* Names the requirement that a wrong line of a listing shows to be broken. */
#ifndef CONFORMANCE_JUDGE_BLAME_H
#define CONFORMANCE_JUDGE_BLAME_H

#include "difference.h"

/* NULL unless the line is the right one in all but what one rule governs. */
const char *blame_difference(const test_case *test, const difference *found);

#endif
