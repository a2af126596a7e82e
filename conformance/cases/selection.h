/* Which cases the user asked for. */
#ifndef CONFORMANCE_CASES_SELECTION_H
#define CONFORMANCE_CASES_SELECTION_H

#include "plan.h"

typedef struct word_list {
    const char **words;
    size_t count, capacity;
} word_list;

/* A case is selected if it meets each of these that is set. */
typedef struct selection {
    unsigned modes, levels; /* a bit for each */
    word_list filters;
    word_list requirements;
    bool only_vectors;
    uint64_t seed;
} selection;

/* By all that its name can tell, and by all that the built case can tell besides. */
bool is_selected_by_name(const selection *wanted, const planned_case *planned);
bool is_selected_by_content(const selection *wanted, const test_case *test);

/* Prints the name and the reason of each. */
void list_cases(output *out, const selection *wanted);

#endif
