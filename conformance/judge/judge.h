/* Decides what an adapter's reply to a case amounts to, and tells an implementer what to fix. A verdict names
 * a requirement only where the reply proves it broken; a listing that differs could have many causes. */
#ifndef CONFORMANCE_JUDGE_JUDGE_H
#define CONFORMANCE_JUDGE_JUDGE_H

#include "conformance/cases/cases.h"

/* difference.c: compares two listings as annex A asks. */

typedef struct difference {
    size_t line;           /* from 1; 0 if there is none */
    view expected, actual; /* the lines; `bytes` is NULL where that listing has ended */
} difference;

/* `expected` is in the exact form. `ignored` has a bit for each field that is not compared. */
difference compare_listings(view expected, view actual, unsigned ignored);

/* Whether the line could be in no listing of that mode, whatever its values. */
bool is_malformed(adapter_mode mode, view line);

/* judge.c and verdict.c: a reply, and what it amounts to. */

typedef enum ending {
    ENDED_EXITED,
    ENDED_ANSWERED, /* the reply is whole, and the process runs on */
    ENDED_SIGNALLED,
    ENDED_TIMED_OUT,
    ENDED_FLOODED,
    ENDED_GARBLED, /* what it sent is no reply of the persistent protocol */
    ENDED_SILENT,  /* it timed out while a reply of that protocol was due */
    ENDED_QUIT,    /* it exited while one was due */
    ENDED_INTERRUPTED
} ending;

typedef struct reply {
    ending ending;
    int status; /* or the signal */
    output out;
    output errors; /* the first and last parts, if there was much */
    bool ignored_input;
    bool left_children;
} reply;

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

verdict fail(outcome result, const char *broken, const char *format, ...) PRINTF_LIKE(3);

/* Quotes the two lines in the verdict. */
verdict with_lines(verdict made, const difference *found);

/* Escaped. A long line is shown from a little before `column`. */
void quote_line(char *into, size_t room, view line, size_t column);

verdict judge(const test_case *test, const reply *answer, bool ignores_times);

/* judge_writer.c: judges what a writer made of a case's requests. */

/* The adapter has exited 0 or 65. */
verdict judge_writer(const test_case *test, const reply *answer, bool ignores_times);

/* describe.c: tells an implementer what to fix. */

/* Prints the requirements, the explained bytes, the first line that differs and the adapter's own
 * messages. The text is safe for a terminal. */
void describe_failure(output *out, const test_case *test, const reply *answer, const verdict *made);

/* The first line of its standard error that is not empty, escaped, for the caller to free; or NULL. */
char *first_message(const reply *answer);

/* Messages often quote an index or an address, so digits are left out. Either may be NULL. */
bool messages_are_alike(const char *one, const char *other);

#endif
