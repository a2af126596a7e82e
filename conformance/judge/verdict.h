/* What an adapter's reply to a case amounts to. */
#ifndef CONFORMANCE_JUDGE_VERDICT_H
#define CONFORMANCE_JUDGE_VERDICT_H

#include "difference.h"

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
    const char *requirement; /* the one that the reply itself shows to be broken, or NULL */
    char summary[200];
    bool is_about_form; /* the adapter broke the annex, and not the specification */

    /* The first line that differs, escaped, with `line` counting from 1; 0 if there is none. */
    size_t line;
    char expected_line[120], actual_line[120];
    size_t written_offset; /* of the first byte that a writer got wrong */
} verdict;

#define PASS ((verdict){.outcome = OUTCOME_PASS})

verdict fail(outcome result, const char *requirement, const char *format, ...) PRINTF_LIKE(3);

/* Quotes the two lines in the verdict. */
verdict with_lines(verdict made, const difference *found);

/* Escaped. A long line is shown from a little before `column`. */
void quote_line(char *into, size_t room, view line, size_t column);

#endif
