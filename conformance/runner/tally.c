#include "runner.h"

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
        bool is_broken = is_same_rule(result->proven, id) || is_same_rule(result->general, id);
        if (is_failure(result->outcome) ? is_broken : is_cited)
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

shortfall shortfall_of(const suite_run *run)
{
    shortfall found = {0};
    const run_options *options = run->options;
    for (const level *each = levels; each < levels + LEVEL_COUNT; each++)
        if ((options->cases.levels & level_bit(each)) != 0 &&
            strncmp(level_standing(run, each), "met", 3) != 0)
            found.unmet_levels |= level_bit(each);
    if (options->cases.levels != 0)
        return found;
    for (size_t i = 0; i < run->known.count; i++)
        found.stale_count += run->known.entries[i].staleness != NULL;
    for (size_t i = 0; i < run->plan.count; i++)
        if (run->results[i].outcome == OUTCOME_SKIP && run->plan.cases[i].test.may_skip == NULL)
            found.lacking_modes |= 1U << run->plan.cases[i].test.mode & held_modes(run);
    found.has_skipped_all = answered_modes(run) == 0;
    found.lacks_list = options->lists_failures && run->has_stopped_early;
    return found;
}

bool has_passed(const suite_run *run)
{
    shortfall found = shortfall_of(run);
    return tally_run(run).failed == 0 && found.unmet_levels == 0 && found.lacking_modes == 0 &&
           found.stale_count == 0 && !found.has_skipped_all && !found.lacks_list;
}
