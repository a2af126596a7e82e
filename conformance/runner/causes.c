#include "runner.h"

bool have_one_cause(const case_result *one, const case_result *other)
{
    return one->outcome == other->outcome && messages_are_alike(one->message, other->message) &&
           (one->message != NULL || is_same_rule(foremost_rule(one), foremost_rule(other)));
}

size_t find_cause(const suite_run *run, const cause_list *list, const case_result *result)
{
    size_t index = 0;
    while (index < list->count && !have_one_cause(&run->results[list->causes[index].example], result))
        index++;
    return index;
}

static int compare_causes(const void *left, const void *right)
{
    const cause *one = left, *other = right;
    if ((one->failed > 0) != (other->failed > 0))
        return one->failed > 0 ? -1 : 1;
    if (one->spoils_valid_input != other->spoils_valid_input)
        return one->spoils_valid_input ? -1 : 1;
    if (one->failed != other->failed)
        return COMPARE(other->failed, one->failed);
    return one->known != other->known ? COMPARE(other->known, one->known)
                                      : COMPARE(one->example, other->example);
}

cause_list causes_in(const suite_run *run, const level *failed)
{
    cause_list list = {0};
    for (size_t i = 0; i < run->plan.count; i++) {
        const case_result *result = &run->results[i];
        if (!is_failure(result->outcome) || level_of(&run->plan.cases[i].test) != failed)
            continue;
        size_t index = find_cause(run, &list, result);
        if (index >= list.count)
            APPEND(list.causes, list.count, list.capacity, (cause){.example = i});
        cause *found = &list.causes[index];
        found->spoils_valid_input |= run->plan.cases[i].test.class != CLASS_INVALID;
        found->known += is_known_failure(result);
        if (is_new_failure(result) && found->failed++ == 0)
            found->example = i;
    }
    SORT(list.causes, list.count, compare_causes);
    return list;
}
