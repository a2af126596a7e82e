#include "tally.h"

static void count(tally *counts, const case_result *result)
{
    counts->passed += result->outcome == OUTCOME_PASS;
    counts->skipped += result->outcome == OUTCOME_SKIP;
    counts->failed += fails_the_run(result);
    counts->known += result->is_known;
}

tally tally_run(const suite_run *run)
{
    tally counts = {0};
    for (size_t i = 0; i < run->plan.count; i++)
        count(&counts, &run->results[i]);
    return counts;
}

tally tally_level(const suite_run *run, conformance_level level)
{
    tally counts = {0};
    for (size_t i = 0; i < run->plan.count; i++)
        if (level_of(&run->plan.cases[i].test) == level)
            count(&counts, &run->results[i]);
    return counts;
}

tally tally_requirement(const suite_run *run, const char *id)
{
    tally counts = {0};
    for (size_t i = 0; i < run->plan.count; i++)
        if (cites(&run->plan.cases[i].test, id))
            count(&counts, &run->results[i]);
    return counts;
}

const char *level_standing(const suite_run *run, conformance_level level)
{
    tally counts = tally_level(run, level);
    size_t wrong_skips = 0;
    bool is_complete = run->options->replay == NULL;
    for (size_t i = 0; i < run->plan.count; i++) {
        const test_case *test = &run->plan.cases[i].test;
        outcome result = run->results[i].outcome;
        wrong_skips += result == OUTCOME_WRONG_SKIP && level_of(test) == level;
        /* A generated case that was never built might have belonged to any level of its mode. */
        is_complete &= result != OUTCOME_NOT_RUN || test->mode != mode_of_level(level);
    }
    if (counts.failed + counts.known > 0)
        return counts.failed + counts.known > wrong_skips ? "failed" : "forfeited";
    if (counts.passed == 0)
        return counts.skipped > 0 ? "skipped" : "not run";
    if (!is_complete)
        return "incomplete";
    return level == LEVEL_WRITES && run->options->ignores_times ? "met but for times" : "met";
}

static size_t count_stale_entries(const suite_run *run)
{
    size_t stale = 0;
    for (size_t i = 0; i < run->known.count; i++)
        stale += run->known.entries[i].is_stale;
    return stale;
}

const char *why_run_failed(const suite_run *run)
{
    tally counts = tally_run(run);
    if (counts.failed > 0)
        return counts.failed == 1 ? "a case failed" : "cases failed";
    if (count_stale_entries(run) > 0)
        return "the known-failures file has a stale entry";
    return counts.passed + counts.known == 0 ? "every case was skipped" : NULL;
}
