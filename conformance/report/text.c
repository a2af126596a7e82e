#include "report.h"

enum { MOST_CAUSES = 12 };

static void show_examples(output *out, const suite_run *run, const level *failed)
{
    for (size_t i = 0; i < run->plan.count; i++) {
        const test_case *test = &run->plan.cases[i].test;
        const case_result *result = &run->results[i];
        if (result->is_shown && level_of(test) == failed)
            output_format(out, "FAIL %s: %s\n%s\n", test->name, outcome_names[result->outcome],
                          result->detail);
    }
}

/* Known failures are left out, so that a new one stands alone. But they do keep a required level from being
 * met. */
static void show_causes(output *out, const suite_run *run, const level *failed)
{
    bool counts_known = run->options->cases.levels != 0 || run->options->lists_failures;
    cause_list list = causes_in(run, failed);
    size_t shown = 0, others = 0;
    for (const cause *each = list.causes; each < list.causes + list.count; each++) {
        const case_result *example = &run->results[each->example];
        size_t count = each->failed + (counts_known ? each->known : 0);
        if (count == 0 || shown == MOST_CAUSES) {
            others += count;
            continue;
        }
        if (shown++ == 0)
            output_format(out, "Failures in \"%s\", by cause:\n", failed->name);
        output_format(out, "%7zu  %-17s %-8s  such as %s\n%9s%s\n", count, outcome_names[example->outcome],
                      foremost_rule(example) != NULL ? foremost_rule(example) : "",
                      run->plan.cases[each->example].test.name, "",
                      example->message != NULL ? example->message : example->summary);
    }
    if (others > 0)
        output_format(out, "%7zu  of other causes, which the other formats list\n", others);
    output_text(out, shown > 0 ? "\n" : "");
    free(list.causes);
}

static const char *what_left_cases_out(const selection *wanted)
{
    if (wanted->only_vectors)
        return "--vectors-only";
    if (wanted->filters.count > 0)
        return "--filter";
    return wanted->requirements.count > 0 ? "--requirement" : "the early stop";
}

static void show_levels(output *out, const suite_run *run)
{
    for (const level *each = levels; each < levels + LEVEL_COUNT; each++)
        show_causes(out, run, each);
    bool is_any_incomplete = false;
    output_format(out, "%-19s%7s%8s%7s%9s  %s\n", "level", "passed", "failed", "known", "skipped", "verdict");
    for (const level *each = levels; each < levels + LEVEL_COUNT; each++) {
        tally counts = tally_level(run, each);
        const char *standing = level_standing(run, each);
        output_format(out, "%-19s%7zu%8zu%7zu%9zu  %s\n", each->name, counts.passed, counts.failed,
                      counts.known, counts.skipped, standing);
        is_any_incomplete |= strcmp(standing, "incomplete") == 0;
    }
    output_text(out, "\n");
    if (is_any_incomplete)
        output_format(
            out, "An incomplete level has no failure, but %s left out cases; only a full run can meet it.\n",
            what_left_cases_out(&run->options->cases));
}

static void list_stale_entries(output *out, const known_failures *known, size_t count)
{
    enum { MOST_LISTED = 20 };
    size_t listed = 0;
    for (const known_entry *entry = known->entries; listed < count && listed < MOST_LISTED; entry++) {
        if (entry->staleness == NULL)
            continue;
        output_escaped(out, known->path, strlen(known->path), ESCAPE_MESSAGE);
        output_format(out, ":%zu: stale entry %s: %s\n", entry->line, entry->pattern, entry->staleness);
        listed++;
    }
    if (count > 0)
        output_format(out, "Stale entries: %zu. --write-known-failures=FILE makes the list afresh.\n", count);
}

void list_shortfall(output *out, const suite_run *run)
{
    shortfall found = shortfall_of(run);
    for (const level *each = levels; each < levels + LEVEL_COUNT; each++)
        if (found.unmet_levels & level_bit(each))
            output_format(out, "The level \"%s\" is required, and its verdict is \"%s\".\n", each->name,
                          level_standing(run, each));
    list_stale_entries(out, &run->known, found.stale_count);
    for (adapter_mode mode = 0; mode < MODE_COUNT; mode++)
        if (is_in(mode, found.lacking_modes))
            output_format(out, "The adapter skips the mode %s, which %s asks for.\n", mode_names[mode],
                          is_in(mode, run->options->cases.modes) ? "--mode" : "the list of known failures");
    if (found.has_skipped_all)
        output_text(out, "Every case was skipped.\n");
    if (found.lacks_list)
        output_text(out, "No list of failures was written, since it would be incomplete.\n");
}

static void show_totals(output *out, const suite_run *run)
{
    tally counts = tally_run(run);
    output_format(out, "%s: %zu passed", has_passed(run) ? "PASSED" : "FAILED", counts.passed);
    for (outcome kind = OUTCOME_WRONG_RESULT; kind < OUTCOME_COUNT; kind++) {
        size_t count = 0;
        for (size_t i = 0; i < run->plan.count; i++)
            count += run->results[i].outcome == kind && is_new_failure(&run->results[i]);
        if (count > 0)
            output_format(out, ", %zu %s", count, outcome_names[kind]);
    }
    if (counts.known > 0)
        output_format(out, ", %zu known to fail", counts.known);
    if (counts.skipped > 0)
        output_format(out, ", %zu skipped", counts.skipped);
    output_format(out, " (suite " DIGEST_FORMAT ", seed %" PRIu64 ", %.1f s)\n", counts.digest,
                  run->options->cases.seed, run->seconds);
}

static void show_fuzzing_totals(output *out, const suite_run *run)
{
    bool is_fine = has_passed(run);
    output_format(out, "%s: %zu inputs passed%s", is_fine ? "PASSED" : "FAILED", run->fuzzed_count,
                  is_fine ? " in " : "");
    unsigned modes = is_fine ? answered_modes(run) : 0;
    for (adapter_mode mode = 0; mode < MODE_COUNT; mode++)
        if (is_in(mode, modes))
            output_format(out, "%s%s", mode_names[mode], modes >> mode > 1 ? ", " : "");
    output_format(out, " (seed %" PRIu64 ", %.1f s)\n", run->options->cases.seed, run->seconds);
}

void report_text(output *out, const suite_run *run)
{
    for (const level *each = levels; each < levels + LEVEL_COUNT; each++)
        show_examples(out, run, each);
    if (run->options->replay == NULL && !is_fuzzing(run))
        show_levels(out, run);
    output_bytes(out, run->notes.buffer, run->notes.used);
    list_shortfall(out, run);
    (is_fuzzing(run) ? show_fuzzing_totals : show_totals)(out, run);
}
