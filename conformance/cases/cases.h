/* The cases of the suite. Each is an input in one mode, with its right result: a golden vector comes with
 * that, and a generated input gets it from the oracle. plan.h puts them in order. */
#ifndef CONFORMANCE_CASES_CASES_H
#define CONFORMANCE_CASES_CASES_H

#include "conformance/adapters/modes.h"
#include "view.h"

#include <jansson.h>

/* levels.c: what the runner knows of each mode, and the conformance levels of annex C. */

/* In a writing mode, an invalid input is one with a bad request. */
typedef enum input_class { CLASS_CANONICAL, CLASS_TOLERATED, CLASS_INVALID, CLASS_COUNT } input_class;

extern const char *const class_names[CLASS_COUNT];

/* Sets of modes. */
enum {
    IN_EVENTS = 1 << MODE_EVENTS,
    IN_ZONES = 1 << MODE_ZONES,
    IN_VARS = 1 << MODE_VARS,
    IN_WRITE = 1 << MODE_WRITE,
    IN_THREADS = 1 << MODE_THREADS,
    IN_SEEK = 1 << MODE_SEEK,
    IN_WRITE_BOUNDED = 1 << MODE_WRITE_BOUNDED,
    IN_WRITE_THREADS = 1 << MODE_WRITE_THREADS,
    IN_EVENTS2 = 1 << MODE_EVENTS2,
    IN_WRITE2 = 1 << MODE_WRITE2,

    IN_READERS = IN_EVENTS | IN_ZONES | IN_VARS, /* of one stream */
    IN_WRITERS = IN_WRITE | IN_WRITE_BOUNDED | IN_WRITE_THREADS | IN_WRITE2,
    IN_FRAMING = IN_THREADS | IN_WRITE_THREADS,
    IN_VERSION2 = IN_EVENTS2 | IN_WRITE2,
    IN_FIXED_MODES = IN_READERS | IN_WRITE, /* the rest are optional */
    IN_ALL_MODES = (1 << MODE_COUNT) - 1,
    WITH_FIRST_LINE = IN_SEEK | IN_WRITE_BOUNDED | IN_WRITE_THREADS /* the input opens with numbers */
};

static inline bool is_in(adapter_mode mode, unsigned modes)
{
    return modes >> mode & 1;
}

typedef struct mode_facts {
    adapter_mode base;                   /* a mistake in that mode can show in this one */
    const char *rules[CLASS_COUNT];      /* the requirement that every case of a class tests */
    const char *crash_rule;              /* the one that a crash or a hang breaks, or NULL */
    unsigned fewest_fields, most_fields; /* in a line of the listing that it prints */
} mode_facts;

extern const mode_facts facts_of[MODE_COUNT];

typedef struct level {
    const char *name;
    adapter_mode mode;
    unsigned classes; /* a bit for each */
} level;

enum { LEVEL_COUNT = 14 };

extern const level levels[LEVEL_COUNT];

/* Sets of levels have this bit for each. */
static inline unsigned level_bit(const level *one)
{
    return 1U << (one - levels);
}

unsigned modes_of_levels(unsigned level_bits);

/* case.c: one input in one mode, with all that is needed to judge an adapter's reply to it. */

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

/* vectors.c: the golden vectors and the spec's requirements, which the build puts inside the program. */

enum { VERSION_COUNT = 2 };

extern const char *const manifest_names[VERSION_COUNT];

typedef struct requirement {
    const char *id;
    const char *text;
    bool is_testable;       /* through an adapter */
    const json_t *manifest; /* of its version */
} requirement;

typedef struct vector_set {
    requirement *requirements;
    size_t requirement_count;
    test_case *cases; /* one for each vector in each mode that it applies to */
    size_t case_count;
    json_t *manifests[VERSION_COUNT];
} vector_set;

/* The first call loads them, and must not race with another. */
const vector_set *golden_vectors(void);

/* NULL if the spec has no such ID. */
const requirement *find_requirement(const char *id);

/* Whether it is among the names that every writer must be able to give a variable. */
bool is_fixed_variable_name(view name);

/* NULL if the text is not JSON. */
json_t *parse_json(view text, size_t flags);

/* NULL if the member is missing or no string. */
const char *json_text(const json_t *object, const char *key);

/* oracle.c: what the reference implementation makes of any input. */

/* Replaces what `into` holds with the reference adapter's output. */
mode_result reference_output(adapter_mode mode, view input, output *into);

/* Makes `store->input` the case's input, and works out all that follows from it. False if the annex
 * lets no runner send that input. */
bool derive_expectation(test_case *test, case_store *store);

/* survey.c: the faults and findings of any bytes, by the reference codec alone. */

/* A fault or a finding. */
typedef struct problem {
    const tprof_description *rule;
    uint64_t offset;
} problem;

typedef struct problem_list {
    problem *problems;
    size_t count, capacity;
} problem_list;

typedef struct survey {
    input_class class;
    problem first;     /* the fault, or else the first finding */
    unsigned findings; /* a bit for each kind, of its version's */
    uint64_t depth;    /* the greatest, in version 1 */
    problem_list *all; /* of the findings, or NULL */
} survey;

/* Surveys what that mode reads or writes: a stream, a framing or a version 2 file. */
survey survey_bytes(adapter_mode mode, view bytes, problem_list *all);

/* files.c: whole files, in and out of memory. */

/* "-" is standard input. Dies if it cannot be read. The caller frees the buffer. */
output read_file(const char *path);

/* Both return false with errno set. A folder that exists already is no failure. */
bool save_file(const char *path, view content);
bool make_folder(const char *path);

#endif
