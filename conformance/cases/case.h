/* One input in one mode, with all that is needed to judge an adapter's reply to it. */
#ifndef CONFORMANCE_CASES_CASE_H
#define CONFORMANCE_CASES_CASE_H

#include "levels.h"
#include "view.h"

enum { MAX_CASE_NAME = 96, MAX_CITED = 16 };

/* In write2 mode, `expected` is the listing that what is written must read back as. */
typedef struct test_case {
    char name[MAX_CASE_NAME]; /* MODE:GROUP/NAME */
    const char *reason;
    const char *requirements[MAX_CITED]; /* IDs, the most specific first */
    size_t requirement_count;

    adapter_mode mode;
    view input;
    size_t piece_size; /* the most that one read of the adapter's gets; 0 for no limit */

    input_class class;
    view expected;                  /* for an invalid input, what comes before the fault or the bad request */
    const tprof_description *fault; /* of a reader's invalid input */
    uint64_t fault_offset;
    bool may_refuse;      /* it nests deeper than a zone reader must follow */
    const char *may_skip; /* why a recorder's interface may have no way to ask for it, or NULL */
} test_case;

/* Holds the bytes of a case that is not a vector, until it is used for the next. */
typedef struct case_store {
    output input;
    output expected;
} case_store;

void free_case_store(case_store *store);

/* Starts a case afresh. */
void name_case(test_case *test, adapter_mode mode, const char *format, ...) PRINTF_LIKE(3);

static inline const char *name_without_mode(const test_case *test)
{
    return strchr(test->name, ':') + 1;
}

const level *level_of(const test_case *test);

/* The stream or the requests, without the line of numbers that some modes put first. */
view input_body(adapter_mode mode, view input);

/* Of all that decides the verdict. */
uint64_t digest_of(const test_case *test);

/* Adds a requirement, unless the case's mode cannot show whether it is met. */
void cite(test_case *test, const char *id);

/* The one that every case of that mode and class tests. */
static inline const char *level_requirement(const test_case *test)
{
    return facts_of[test->mode].rules[test->class];
}

bool cites(const test_case *test, const char *id);

#endif
