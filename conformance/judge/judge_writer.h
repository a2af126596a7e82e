/* Judges what a writer made of a case's requests. */
#ifndef CONFORMANCE_JUDGE_JUDGE_WRITER_H
#define CONFORMANCE_JUDGE_JUDGE_WRITER_H

#include "conformance/runner/process.h"
#include "verdict.h"

/* The adapter has exited 0 or 65. */
verdict judge_writer(const test_case *test, const reply *answer, bool ignores_times);

#endif
