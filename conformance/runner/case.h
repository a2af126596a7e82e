/* One input in one mode, with all that is needed to judge an adapter's reply to it. */
#ifndef CONFORMANCE_RUNNER_CASE_H
#define CONFORMANCE_RUNNER_CASE_H

#include "view.h"

#include "conformance/adapters/modes.h"

/* In write mode, an invalid input is one with a bad request. */
typedef enum input_class { CLASS_CANONICAL, CLASS_TOLERATED, CLASS_INVALID } input_class;

typedef enum conformance_level {
    LEVEL_READS_CANONICAL,
    LEVEL_READS_TOLERATED,
    LEVEL_REJECTS_INVALID,
    LEVEL_ZONES,
    LEVEL_VARIABLES,
    LEVEL_WRITES,
    LEVEL_THREADS,
    LEVEL_SEEK,
    LEVEL_COUNT
} conformance_level;

extern const char *const level_names[LEVEL_COUNT];

enum { MAX_CASE_NAME = 96, MAX_CITED = 16 };

typedef struct test_case {
    char name[MAX_CASE_NAME]; /* MODE:NAME */
    const char *reason;
    const char *requirements[MAX_CITED]; /* IDs, the most specific first */
    size_t requirement_count;

    adapter_mode mode;
    view input;
    size_t piece_size; /* the most that one read of the adapter's gets; 0 for no limit */

    input_class class;
    view expected; /* for an invalid input, what comes before the fault or the bad request */
    const char *error_class;
    uint64_t error_offset;
    bool may_refuse; /* it nests deeper than a zone reader must follow */
    bool may_skip;   /* a recorder's interface may have no way to ask for it */
} test_case;

/* Holds the bytes of a case that is not a vector, until it is used for the next. */
typedef struct case_store {
    output input;
    output expected;
} case_store;

void free_case_store(case_store *store);

static inline bool reads_stream(adapter_mode mode)
{
    return mode <= MODE_VARS;
}

static inline bool is_optional(adapter_mode mode)
{
    return mode > MODE_WRITE;
}

/* Starts a case afresh. */
void name_case(test_case *test, adapter_mode mode, const char *format, ...) PRINTF_LIKE(3);

conformance_level level_of(const test_case *test);
adapter_mode mode_of_level(conformance_level level);

/* Adds a requirement, unless the case's mode cannot show whether it is met. */
void cite(test_case *test, const char *id);

/* The one that every case of that mode and class tests. */
const char *level_requirement(const test_case *test);

bool cites(const test_case *test, const char *id);

#endif
