/* A run of the suite against one adapter. run_suite plans the cases, has workers put them to the adapter, and
 * then shrinks and saves a few failures. The reports read the suite_run, through its tallies and causes. */
#ifndef CONFORMANCE_RUNNER_RUNNER_H
#define CONFORMANCE_RUNNER_RUNNER_H

#include "conformance/cases/plan.h"
#include "process.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

/* known.c: reads a known-failures file, whose form the manual gives. */

/* A line gives one for each combination of the words in its braces. */
typedef struct known_entry {
    char *pattern;
    size_t line;
    char *reason;          /* the line's comment, or NULL */
    const char *staleness; /* what the run found wrong with it, or NULL */
} known_entry;

typedef struct known_failures {
    const char *path;
    uint64_t seed;  /* of the seeded cases that it names */
    unsigned modes; /* a bit for each that the adapter had, and is held to */
    known_entry *entries;
    size_t count, capacity;
} known_failures;

/* Adds to `known`. Dies if the file at its path cannot be read, or is not a list of entries. */
void read_known_failures(known_failures *known);
void free_known_failures(known_failures *known);

bool entry_covers(const known_entry *entry, const test_case *test);

/* run.c: what a run is asked for, and what it finds. */

enum { DEFAULT_SECONDS = 10 }; /* for a small case */

typedef struct run_options {
    adapter program;
    const char *name; /* of the implementation, in reports */
    selection cases;
    uint64_t jobs;
    bool fails_fast;
    bool ignores_times;
    double progress_seconds; /* between lines of progress in a log */

    const char *known_failures;
    bool lists_failures; /* the run is to make that file, so it expects every failure */
    const char *failures_folder;
    double shrink_seconds;

    const char *replay; /* a file to run in place of the suite */
    uint64_t replay_piece_size;
    double fuzz_seconds; /* if above 0, the time for which to fuzz in place of the suite */
} run_options;

typedef struct case_result {
    outcome outcome;
    bool is_expected_to_fail;
    const char *known_reason; /* from the list of known failures, or NULL */
    uint64_t digest;          /* of the case, if it was run or skipped */
    double seconds;

    /* Of a failure. */
    bool is_shown; /* one of the few that the text report shows in full */
    char *summary, *detail;
    char *message;       /* the first words of a crash, or NULL */
    const char *proven;  /* the requirement that the reply itself shows to be broken, or NULL */
    const char *general; /* its level's general rule, if the failure counts against that too; or NULL */
} case_result;

typedef struct suite_run {
    const run_options *options;
    plan plan;
    case_result *results; /* one for each planned case */
    known_failures known;
    bool has_stopped_early;
    output notes; /* lines on whatever else the user should know */
    double seconds;
    case_store replayed;
    size_t fuzzed_count; /* of inputs that passed */
} suite_run;

/* The adapter must have these, optional or not. */
static inline unsigned held_modes(const suite_run *run)
{
    return run->options->cases.modes | modes_of_levels(run->options->cases.levels) | run->known.modes;
}

/* The one that a failure is filed under, or NULL. */
static inline const char *foremost_rule(const case_result *result)
{
    return result->proven != NULL ? result->proven : result->general;
}

static inline bool is_same_rule(const char *one, const char *other)
{
    return one != NULL && other != NULL ? strcmp(one, other) == 0 : one == other;
}

static inline bool is_known_failure(const case_result *result)
{
    return is_failure(result->outcome) && result->is_expected_to_fail;
}

static inline bool is_new_failure(const case_result *result)
{
    return is_failure(result->outcome) && !result->is_expected_to_fail;
}

/* Dies if the adapter cannot be started, or the options select no case. */
void run_suite(suite_run *run, const run_options *options);
void free_run(suite_run *run);

static inline bool is_fuzzing(const suite_run *run)
{
    return run->options->fuzz_seconds > 0;
}

/* tally.c: what a run adds up to: by level, by requirement and as a whole. */

typedef struct tally {
    size_t passed, failed, known, skipped; /* `failed` leaves out the known failures */
    size_t unclear;  /* failed cases that cite a requirement, with no evidence against it */
    uint64_t digest; /* 48 bits, of the cases counted, whatever their outcomes and order */
} tally;

#define DIGEST_FORMAT "%012" PRIx64

static inline size_t cases_in(tally counts)
{
    return counts.passed + counts.failed + counts.known + counts.skipped;
}

tally tally_run(const suite_run *run);
tally tally_level(const suite_run *run, const level *counted);
tally tally_requirement(const suite_run *run, const char *id);

/* "met", "met but for times", "failed", "forfeited", "skipped", "incomplete" or "not run". */
const char *level_standing(const suite_run *run, const level *judged);

/* Those in which some case got another reply than a skip. */
unsigned answered_modes(const suite_run *run);

/* What fails a run, other than a new failure of a case. With --require, only the levels count. */
typedef struct shortfall {
    unsigned unmet_levels, lacking_modes; /* a bit for each */
    size_t stale_count;                   /* of the known failures */
    bool has_skipped_all;
    bool lacks_list; /* of failures, which was asked for */
} shortfall;

shortfall shortfall_of(const suite_run *run);
bool has_passed(const suite_run *run);

/* causes.c: one mistake fails many cases. Failures that look alike are counted as one cause. */

typedef struct cause {
    size_t example; /* the index of its first case, and of a new failure if it has one */
    size_t failed, known;
    bool spoils_valid_input;
} cause;

typedef struct cause_list {
    cause *causes;
    size_t count, capacity;
} cause_list;

/* New failures come first, then those on valid input, then the commonest. The caller frees `causes`. */
cause_list causes_in(const suite_run *run, const level *failed);

/* The index of the failure's cause, or the count if the list lacks it. */
size_t find_cause(const suite_run *run, const cause_list *list, const case_result *result);

bool have_one_cause(const case_result *one, const case_result *other);

/* expected_failures.c: holds a run to its known failures: those cases must fail, and no others. */

/* For each mode, the lowest class of input on which a known failure's mistake could show. */
typedef struct mistake_reach {
    input_class lowest[MODE_COUNT];
} mistake_reach;

/* Reads the file, if there is one, and marks the cases that it covers. */
mistake_reach expect_known_failures(suite_run *run);

/* Builds it with the run's seed. But no list can foresee which cases of a new seed a known mistake will
 * fail, so one that it might is built with the list's seed, and true is returned. */
bool build_judgeable_case(suite_run *run, size_t index, const mistake_reach *reach, case_store *store);

void find_stale_entries(suite_run *run);

/* workers.c: runs planned cases on several threads, each with its own line to the adapter. */

typedef struct worker {
    struct worker_pool *pool;
    pthread_t thread;
    connection line;
    case_store store;
} worker;

typedef struct worker_pool {
    suite_run *run;
    worker *workers;
    unsigned absent_modes; /* their cases are skipped unasked */
    mistake_reach reach;

    _Atomic(const char *) stop_reason; /* NULL while the run goes on */
    atomic_bool found_children;
    atomic_size_t next, started, passes, time_outs, breakdowns, reseeded;
    size_t end, selected;
    double deadline; /* of fuzzing */
} worker_pool;

void start_workers(worker_pool *pool, suite_run *run, adapter program);

/* If the simplest request gets no proper reply, adds it to the plan as a failure and stops the run. */
void check_serving(worker_pool *pool);

/* Goes on from the last call, up to but not including case `end`. */
void run_cases_until(worker_pool *pool, size_t end);

/* An adapter may lack a mode. In a mode that it has, skipping what is hard must not pass for success. */
void find_wrong_skips(suite_run *run);

void stop_workers(worker_pool *pool);

/* fuzz.c: runs new inputs in place of the plan, until one fails or the time is up. */

void fuzz(worker_pool *pool);

/* heartbeat.c: progress, as one line redrawn on a terminal, or a plain one now and then in a log. */

/* The plain lines come from a thread of their own, so that one slow case is no silence. 0 asks for none. */
void start_heartbeat(double interval_seconds);
void stop_heartbeat(void);

/* Any thread may call this. The strings must stay in place. */
void note_progress(const char *activity, size_t done, size_t total, const char *unit);

/* failures.c: chooses the failures worth showing in full, and shrinks and saves them for replay. */

void follow_up_failures(suite_run *run, connection *line);

/* replay.c: commands that run a failure again. */

/* From the input that was saved at `path`. */
void output_file_replay(output *out, const run_options *options, const test_case *test, const char *path);

/* From the suite alone, on any machine. */
void output_suite_replay(output *out, const suite_run *run, size_t index);

/* Prints the words so that a POSIX shell reads them back. */
void output_shell_words(output *out, char *const *words, size_t count);

#endif
