#include "file.h"

#include <search.h>
#include <stdlib.h>

/* In a scrambled order, as some systems' trees are not balanced. */
static int compare_numbers(const void *one, const void *other)
{
    const uint32_t scrambler = 2654435761U;
    return COMPARE(*(const uint32_t *)one * scrambler, *(const uint32_t *)other * scrambler);
}

void *state_of_thread(thread_table *table, uint32_t number, size_t size)
{
    void **found = tfind(&number, &table->tree, compare_numbers);
    if (found != NULL)
        return *found;
    uint32_t *added = allocate(1, size);
    *added = number;
    allocated(tsearch(added, &table->tree, compare_numbers));
    APPEND(table->states, table->count, table->capacity, added);
    return added;
}

void thread_table_free(thread_table *table)
{
    for (size_t i = 0; i < table->count; i++) {
        tdelete(table->states[i], &table->tree, compare_numbers);
        free(table->states[i]);
    }
    free(table->states);
}
