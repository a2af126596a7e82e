#include "plan.h"

#include <fnmatch.h>

bool is_selected_by_name(const selection *wanted, const planned_case *planned)
{
    adapter_mode mode = planned->test.mode;
    bool is_named = wanted->filters.count == 0;
    for (size_t i = 0; i < wanted->filters.count; i++) {
        const char *filter = wanted->filters.words[i];
        int size = (int)strlen(filter);
        bool is_at_end = size > 0 && filter[size - 1] == '$';
        char pattern[2 * MAX_CASE_NAME];
        snprintf(pattern, sizeof pattern, "*%.*s%s", size - is_at_end, filter, is_at_end ? "" : "*");
        is_named |= fnmatch(pattern, planned->test.name, 0) == 0;
    }
    return is_named && (wanted->modes == 0 || is_in(mode, wanted->modes)) &&
           (wanted->levels == 0 || is_in(mode, modes_of_levels(wanted->levels))) &&
           !(wanted->only_vectors && planned->origin != NULL);
}

bool is_selected_by_content(const selection *wanted, const test_case *test)
{
    bool is_cited = wanted->requirements.count == 0;
    for (size_t i = 0; i < wanted->requirements.count; i++)
        is_cited |= cites(test, wanted->requirements.words[i]);
    return is_cited && (wanted->levels == 0 || (wanted->levels & level_bit(level_of(test))) != 0);
}

void list_cases(output *out, const selection *wanted)
{
    plan whole = {0};
    case_store store = {0};
    plan_modes(&whole, IN_ALL_MODES);
    for (planned_case *planned = whole.cases; planned < whole.cases + whole.count; planned++) {
        if (!is_selected_by_name(wanted, planned))
            continue;
        if (wanted->requirements.count > 0 || wanted->levels != 0)
            build_case(planned, wanted->seed, &store);
        if (is_selected_by_content(wanted, &planned->test))
            output_format(out, "%s\t%s\n", planned->test.name, planned->test.reason);
    }
    free_case_store(&store);
    free(whole.cases);
}
