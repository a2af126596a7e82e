#include "tally.h"

#include "charges.h"

static void count(tally *counts, const case_result *result)
{
    counts->passed += result->outcome == OUTCOME_PASS;
    counts->skipped += result->outcome == OUTCOME_SKIP;
    counts->failed += is_new_failure(result);
    counts->known += is_known_failure(result);
    counts->digest = (counts->digest + result->digest) % (UINT64_C(1) << 48);
}

tally tally_run(const suite_run *run)
{
    tally counts = {0};
    for (size_t i = 0; i < run->plan.count; i++)
        count(&counts, &run->results[i]);
    return counts;
}

tally tally_level(const suite_run *run, const level *counted)
{
    tally counts = {0};
    for (size_t i = 0; i < run->plan.count; i++)
        if (level_of(&run->plan.cases[i].test) == counted)
            count(&counts, &run->results[i]);
    return counts;
}

tally tally_requirement(const suite_run *run, const char *id)
{
    tally counts = {0};
    for (size_t i = 0; i < run->plan.count; i++) {
        const case_result *result = &run->results[i];
        bool is_cited = cites(&run->plan.cases[i].test, id);
        if (is_failure(result->outcome) ? is_charged_to(result, id) : is_cited)
            count(&counts, result);
        else
            counts.unclear += is_cited;
    }
    return counts;
}

const char *level_standing(const suite_run *run, const level *judged)
{
    tally counts = tally_level(run, judged);
    size_t wrong_skips = 0;
    bool is_complete = run->options->replay == NULL;
    for (size_t i = 0; i < run->plan.count; i++) {
        const planned_case *planned = &run->plan.cases[i];
        outcome result = run->results[i].outcome;
        /* A case that was never built might have belonged to any level of its mode. */
        if (planned->is_built ? level_of(&planned->test) == judged : planned->test.mode == judged->mode) {
            wrong_skips += result == OUTCOME_WRONG_SKIP;
            is_complete &= result != OUTCOME_NOT_RUN;
        }
    }
    if (counts.failed + counts.known > 0)
        return counts.failed + counts.known > wrong_skips ? "failed" : "forfeited";
    if (counts.passed == 0)
        return counts.skipped > 0 ? "skipped" : "not run";
    if (!is_complete)
        return "incomplete";
    return is_in(judged->mode, IN_WRITERS & ~IN_VERSION2) && run->options->ignores_times ? "met but for times"
                                                                                         : "met";
}

unsigned answered_modes(const suite_run *run)
{
    unsigned modes = 0;
    for (size_t i = 0; i < run->plan.count; i++)
        if (run->results[i].outcome == OUTCOME_PASS || is_failure(run->results[i].outcome))
            modes |= 1U << run->plan.cases[i].test.mode;
    return modes;
}

static void list_unmet_levels(output *out, const suite_run *run)
{
    for (const level *each = levels; each < levels + LEVEL_COUNT; each++) {
        const char *standing = level_standing(run, each);
        if ((run->options->cases.levels & level_bit(each)) != 0 && strncmp(standing, "met", 3) != 0)
            output_format(out, "The level \"%s\" is required, and its verdict is \"%s\".\n", each->name,
                          standing);
    }
}

static void list_lacking_modes(output *out, const suite_run *run)
{
    unsigned skipped = 0;
    for (size_t i = 0; i < run->plan.count; i++)
        if (run->results[i].outcome == OUTCOME_SKIP && run->plan.cases[i].test.may_skip == NULL)
            skipped |= 1U << run->plan.cases[i].test.mode;
    for (adapter_mode mode = 0; mode < MODE_COUNT; mode++)
        if (is_in(mode, skipped & held_modes(run)))
            output_format(out, "The adapter skips the mode %s, which %s asks for.\n", mode_names[mode],
                          is_in(mode, run->options->cases.modes) ? "--mode" : "the list of known failures");
}

static void list_stale_entries(output *out, const known_failures *known)
{
    enum { MOST_LISTED = 20 };
    size_t stale = 0;
    for (const known_entry *entry = known->entries; entry < known->entries + known->count; entry++) {
        if (entry->staleness == NULL || ++stale > MOST_LISTED)
            continue;
        output_escaped(out, known->path, strlen(known->path), ESCAPE_MESSAGE);
        output_format(out, ":%zu: stale entry %s: %s\n", entry->line, entry->pattern, entry->staleness);
    }
    if (stale > 0)
        output_format(out, "Stale entries: %zu. --write-known-failures=FILE makes the list afresh.\n", stale);
}

void list_other_failures(output *out, const suite_run *run)
{
    if (run->options->cases.levels != 0) {
        list_unmet_levels(out, run);
        return;
    }
    list_stale_entries(out, &run->known);
    list_lacking_modes(out, run);
    if (answered_modes(run) == 0)
        output_text(out, "Every case was skipped.\n");
    if (run->options->lists_failures && run->has_stopped_early)
        output_text(out, "No list of failures was written, since it would be incomplete.\n");
}

bool has_passed(const suite_run *run)
{
    output reasons = {0};
    list_other_failures(&reasons, run);
    free(reasons.buffer);
    return reasons.used == 0 && tally_run(run).failed == 0;
}
