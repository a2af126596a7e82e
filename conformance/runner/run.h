/* One run of the suite against one adapter. */
#ifndef CONFORMANCE_RUNNER_RUN_H
#define CONFORMANCE_RUNNER_RUN_H

#include "adapter.h"
#include "judge.h"
#include "known.h"
#include "plan.h"

typedef struct word_list {
    const char **words;
    size_t count, capacity;
} word_list;

typedef struct run_options {
    adapter program;
    const char *name; /* of the implementation, in reports */
    uint64_t seed;
    size_t jobs;
    bool fails_fast;
    bool ignores_times;
    double progress_seconds; /* between lines of progress in a log */

    /* A case runs if it meets each of these that is set. */
    unsigned modes; /* a bit for each. An optional mode named here binds the adapter */
    word_list filters;
    word_list requirements;
    bool only_vectors;

    const char *known_failures;
    const char *failures_folder;
    double shrink_seconds;

    const char *replay; /* a file to run in place of the suite */
    size_t replay_piece_size;
} run_options;

typedef struct case_result {
    outcome outcome;
    bool is_known;          /* a failure that the known-failures file lists */
    bool is_shown;          /* one of the few that the text report shows in full */
    char *summary, *detail; /* of a failure */
    const char *blamed;
    double seconds;
} case_result;

typedef struct suite_run {
    const run_options *options;
    plan plan;
    case_result *results; /* one for each planned case */
    known_failures known;
    output notes; /* lines on whatever else the user should know */
    double seconds;
    case_store replayed;
} suite_run;

static inline bool fails_the_run(const case_result *result)
{
    return is_failure(result->outcome) && !result->is_known;
}

/* Dies if the adapter cannot be started, or the options select no case. */
void run_suite(suite_run *run, const run_options *options);
void free_run(suite_run *run);

/* Prints the name and the reason of each case that the options select. */
void list_cases(output *out, const run_options *options);

#endif
