/* Decides what an adapter's reply to a case amounts to. */
#ifndef CONFORMANCE_JUDGE_JUDGE_H
#define CONFORMANCE_JUDGE_JUDGE_H

#include "conformance/runner/process.h"
#include "verdict.h"

verdict judge(const test_case *test, const reply *answer, bool ignores_times);

#endif
