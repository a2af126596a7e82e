#include "charges.h"

bool is_charged_to(const case_result *result, const char *id)
{
    for (size_t i = 0; i < MOST_BROKEN && result->broken[i] != NULL; i++)
        if (strcmp(result->broken[i], id) == 0)
            return true;
    return false;
}

static void charge(case_result *result, const char *id)
{
    size_t count = 0;
    while (count < MOST_BROKEN && result->broken[count] != NULL)
        count++;
    if (id != NULL && count < MOST_BROKEN && !is_charged_to(result, id))
        result->broken[count] = id;
}

/* A vector is written for its first requirement. Some may fail for another reason, but hardly most. */
static bool fails_most_vectors_for(const suite_run *run, const char *id)
{
    size_t failed = 0, others = 0;
    for (size_t i = 0; i < run->plan.count; i++) {
        const planned_case *planned = &run->plan.cases[i];
        outcome result = run->results[i].outcome;
        if (planned->origin == NULL && result != OUTCOME_SKIP &&
            strcmp(planned->test.requirements[0], id) == 0)
            *(is_failure(result) ? &failed : &others) += 1;
    }
    return failed > others;
}

/* In a mode where nothing works, every vector fails. */
static unsigned working_modes(const suite_run *run)
{
    unsigned modes = 0;
    for (size_t i = 0; i < run->plan.count; i++) {
        const test_case *test = &run->plan.cases[i].test;
        if (run->results[i].outcome == OUTCOME_PASS && test->class != CLASS_INVALID &&
            test->expected.size > 0)
            modes |= 1U << test->mode;
    }
    return modes;
}

void charge_failures(suite_run *run)
{
    unsigned working = working_modes(run);
    for (size_t i = 0; i < run->plan.count; i++) {
        const planned_case *planned = &run->plan.cases[i];
        const test_case *test = &planned->test;
        case_result *result = &run->results[i];
        if (!is_failure(result->outcome) || result->is_about_form)
            continue;
        charge(result, result->evidence);
        bool is_explained = result->evidence != NULL && result->outcome < OUTCOME_CRASH;
        if (!is_explained && planned->origin == NULL && is_in(test->mode, working) &&
            fails_most_vectors_for(run, test->requirements[0]))
            charge(result, test->requirements[0]);
        /* With a wrong result, a reader has still rejected what it must, and delivered the other records. */
        bool rejects = test->fault != NULL && result->outcome == OUTCOME_WRONG_RESULT;
        if (result->outcome != OUTCOME_WRONG_RESULT || (!is_explained && !rejects))
            charge(result, level_requirement(test));
    }
}
