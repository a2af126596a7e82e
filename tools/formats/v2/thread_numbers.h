/* Between a version 2 file's thread numbers, which may be any, and a capture's indexes, which are small. */
#ifndef TOOLS_FORMATS_V2_THREAD_NUMBERS_H
#define TOOLS_FORMATS_V2_THREAD_NUMBERS_H

#include "tools/base/names.h"

/* A thread with a greater number, such as the system's ID for it, takes the next free index. */
enum { MOST_KEPT_NUMBER = 8191 };

/* A zeroed one is empty. */
typedef struct thread_indexes {
    uint32_t count;
    bool is_taken[MOST_KEPT_NUMBER + 1];
} thread_indexes;

/* Call once for each thread, in the order of their first chunks. */
static inline uint32_t take_index(thread_indexes *indexes, uint32_t number)
{
    uint32_t index = number <= MOST_KEPT_NUMBER && !indexes->is_taken[number] ? number : indexes->count;
    if (index <= MOST_KEPT_NUMBER)
        indexes->is_taken[index] = true;
    indexes->count = index < indexes->count ? indexes->count : index + 1;
    return index;
}

/* Adds the number to a set, and returns whether it is new there. */
static inline bool take_number(name_table *numbers, uint32_t number)
{
    size_t known = numbers->count;
    return name_id_unpadded(numbers, &number, sizeof number) == known;
}

#endif
