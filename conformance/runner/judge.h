/* Decides what an adapter's reply to a case amounts to. */
#ifndef CONFORMANCE_RUNNER_JUDGE_H
#define CONFORMANCE_RUNNER_JUDGE_H

#include "case.h"
#include "process.h"

typedef enum outcome {
    OUTCOME_NOT_RUN,
    OUTCOME_PASS,
    OUTCOME_SKIP,

    /* The failures. */
    OUTCOME_WRONG_RESULT,
    OUTCOME_WRONG_ACCEPTANCE,
    OUTCOME_WRONG_REJECTION,
    OUTCOME_WRONG_SKIP, /* one that the annex does not allow, in a mode that the adapter has */
    OUTCOME_CRASH,
    OUTCOME_TIME_OUT,
    OUTCOME_FLOOD,
    OUTCOME_COUNT
} outcome;

extern const char *const outcome_names[OUTCOME_COUNT];

static inline bool is_failure(outcome result)
{
    return result > OUTCOME_SKIP;
}

typedef struct verdict {
    outcome outcome;
    const char *requirement; /* the one that the reply points to; NULL leaves it to the case */
    char summary[200];
    bool is_about_form; /* the adapter broke the annex, so a requirement's text would mislead */

    /* The first line that differs, escaped, with `line` counting from 1; 0 if there is none. */
    size_t line;
    char expected_line[120], actual_line[120];
    size_t written_offset; /* of the first byte that a writer got wrong */
} verdict;

verdict judge(const test_case *test, const reply *answer, bool ignores_times);

#endif
