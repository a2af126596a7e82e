/* What a run of the suite against one adapter is asked for, and what it finds. */
#ifndef CONFORMANCE_RUNNER_RESULTS_H
#define CONFORMANCE_RUNNER_RESULTS_H

#include "adapter.h"
#include "conformance/cases/selection.h"
#include "conformance/judge/verdict.h"
#include "known.h"

typedef struct run_options {
    adapter program;
    const char *name; /* of the implementation, in reports */
    selection cases;
    size_t jobs;
    bool fails_fast;
    bool ignores_times;
    double progress_seconds; /* between lines of progress in a log */

    const char *known_failures;
    bool lists_failures; /* the run is to make that file, so it expects every failure */
    const char *failures_folder;
    double shrink_seconds;

    const char *replay; /* a file to run in place of the suite */
    size_t replay_piece_size;
} run_options;

enum { MOST_BROKEN = 3 };

typedef struct case_result {
    outcome outcome;
    bool is_expected_to_fail;
    uint64_t digest; /* of the case, if it was run or skipped */
    double seconds;

    /* Of a failure. */
    bool is_shown; /* one of the few that the text report shows in full */
    bool is_about_form;
    char *summary, *detail;
    char *message;                   /* the first words of a crash, or NULL */
    const char *evidence;            /* the requirement that the reply itself shows to be broken, or NULL */
    const char *broken[MOST_BROKEN]; /* all that it is charged to, the most telling first; then NULL */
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
} suite_run;

/* The adapter must have these, optional or not. */
static inline unsigned held_modes(const suite_run *run)
{
    return run->options->cases.modes | modes_of_levels(run->options->cases.levels) | run->known.modes;
}

static inline bool is_known_failure(const case_result *result)
{
    return is_failure(result->outcome) && result->is_expected_to_fail;
}

static inline bool is_new_failure(const case_result *result)
{
    return is_failure(result->outcome) && !result->is_expected_to_fail;
}

#endif
