#include "runner.h"

mistake_reach expect_known_failures(suite_run *run)
{
    const run_options *options = run->options;
    run->known = (known_failures){.path = options->known_failures, .seed = options->cases.seed};
    if (options->known_failures != NULL && !options->lists_failures) {
        run->known.seed = DEFAULT_SEED;
        read_known_failures(&run->known);
    }
    mistake_reach reach;
    for (adapter_mode mode = 0; mode < MODE_COUNT; mode++)
        reach.lowest[mode] = CLASS_COUNT;
    case_store store = {0};
    for (size_t i = 0; i < run->plan.count; i++) {
        planned_case planned = run->plan.cases[i];
        bool is_listed = options->lists_failures;
        for (size_t entry = 0; entry < run->known.count && !is_listed; entry++) {
            is_listed = entry_covers(&run->known.entries[entry], &planned.test);
            run->results[i].known_reason = is_listed ? run->known.entries[entry].reason : NULL;
        }
        run->results[i].is_expected_to_fail = is_listed;
        input_class *lowest = &reach.lowest[planned.test.mode];
        if (is_listed && run->known.seed != options->cases.seed && *lowest > CLASS_CANONICAL) {
            build_case(&planned, run->known.seed, &store);
            *lowest = planned.test.class < *lowest ? planned.test.class : *lowest;
        }
    }
    free_case_store(&store);
    return reach;
}

bool build_judgeable_case(suite_run *run, size_t index, const mistake_reach *reach, case_store *store)
{
    planned_case *planned = &run->plan.cases[index];
    const test_case *test = &planned->test;
    build_case(planned, run->options->cases.seed, store);
    bool is_in_reach = run->results[index].is_expected_to_fail || test->class >= reach->lowest[test->mode] ||
                       test->class >= reach->lowest[facts_of[test->mode].base];
    if (!is_in_reach || !planned->is_seeded || planned->seed == run->known.seed)
        return false;
    build_case(planned, run->known.seed, store);
    return true;
}

/* An entry that covers a passing case would hide the day on which that starts to fail. */
static const char *staleness_of(const suite_run *run, const known_entry *entry)
{
    bool may_fail = false;
    for (size_t i = 0; i < run->plan.count; i++) {
        const case_result *result = &run->results[i];
        if (!result->is_expected_to_fail || !entry_covers(entry, &run->plan.cases[i].test))
            continue;
        if (result->outcome == OUTCOME_PASS)
            return "it covers a case that passes";
        may_fail |= result->outcome != OUTCOME_SKIP;
    }
    return may_fail ? NULL : "no case that it covers fails";
}

void find_stale_entries(suite_run *run)
{
    for (size_t i = 0; i < run->known.count && run->options->replay == NULL; i++)
        run->known.entries[i].staleness = staleness_of(run, &run->known.entries[i]);
}
