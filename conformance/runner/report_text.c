#include "report.h"

#include <inttypes.h>

enum { MOST_LISTED = 20 };

void output_stale_entry(output *out, const suite_run *run, const known_entry *entry)
{
    output_escaped(out, run->known.path, strlen(run->known.path), ESCAPE_MESSAGE);
    output_format(out, ":%zu: stale entry %s: no case that it covers fails", entry->line, entry->pattern);
}

static void show_failures(output *out, const suite_run *run)
{
    for (size_t i = 0; i < run->plan.count; i++) {
        const case_result *result = &run->results[i];
        if (result->is_shown)
            output_format(out, "FAIL %s: %s\n%s\n", run->plan.cases[i].test.name,
                          outcome_names[result->outcome], result->detail);
    }
    size_t others = 0;
    for (size_t i = 0; i < run->plan.count; i++) {
        const case_result *result = &run->results[i];
        if (fails_the_run(result) && !result->is_shown && ++others <= MOST_LISTED)
            output_format(out, "FAIL %s: %s (%s): %s\n", run->plan.cases[i].test.name,
                          outcome_names[result->outcome], result->blamed, result->summary);
    }
    if (others > MOST_LISTED)
        output_format(out, "... and %zu more, which the other formats list\n", others - MOST_LISTED);
    output_text(out, others > 0 ? "\n" : "");
}

static const char *what_left_cases_out(const run_options *options)
{
    if (options->only_vectors)
        return "--vectors-only";
    if (options->filters.count > 0)
        return "--filter";
    return options->requirements.count > 0 ? "--requirement" : "the early stop";
}

static void show_levels(output *out, const suite_run *run)
{
    bool is_any_incomplete = false;
    output_format(out, "%-17s%7s%8s%7s%9s  %s\n", "level", "passed", "failed", "known", "skipped", "verdict");
    for (conformance_level level = 0; level < LEVEL_COUNT; level++) {
        tally counts = tally_level(run, level);
        output_format(out, "%-17s%7zu%8zu%7zu%9zu  %s\n", level_names[level], counts.passed, counts.failed,
                      counts.known, counts.skipped, level_standing(run, level));
        is_any_incomplete |= strcmp(level_standing(run, level), "incomplete") == 0;
    }
    output_text(out, "\n");
    if (is_any_incomplete)
        output_format(
            out, "An incomplete level has no failure, but %s left out cases; only a full run can meet it.\n",
            what_left_cases_out(run->options));
}

static void show_totals(output *out, const suite_run *run)
{
    const char *why_failed = why_run_failed(run);
    tally counts = tally_run(run);
    output_text(out, why_failed != NULL ? "FAILED: " : "PASSED: ");
    if (why_failed != NULL && counts.failed == 0)
        output_format(out, "%s; ", why_failed);
    output_format(out, "%zu passed", counts.passed);
    for (outcome kind = OUTCOME_WRONG_RESULT; kind < OUTCOME_COUNT; kind++) {
        size_t count = 0;
        for (size_t i = 0; i < run->plan.count; i++)
            count += run->results[i].outcome == kind && !run->results[i].is_known;
        if (count > 0)
            output_format(out, ", %zu %s", count, outcome_names[kind]);
    }
    if (counts.known > 0)
        output_format(out, ", %zu known to fail", counts.known);
    if (counts.skipped > 0)
        output_format(out, ", %zu skipped", counts.skipped);
    output_format(out, " (seed %" PRIu64 ", %.1f s)\n", run->options->seed, run->seconds);
}

void report_text(output *out, const suite_run *run)
{
    show_failures(out, run);
    if (run->options->replay == NULL)
        show_levels(out, run);
    output_bytes(out, run->notes.buffer, run->notes.used);
    for (size_t i = 0; i < run->known.count; i++) {
        if (run->known.entries[i].is_stale) {
            output_stale_entry(out, run, &run->known.entries[i]);
            output_text(out, "\n");
        }
    }
    show_totals(out, run);
}
