/* Allocation that ends the command with a message when it fails. */
#ifndef TOOLS_BASE_MEMORY_H
#define TOOLS_BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* -1, 0 or 1, for qsort. */
#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

_Noreturn void out_of_memory(void);

/* Returns what a library allocated, unless that is NULL. */
__attribute__((returns_nonnull)) void *allocated(void *pointer);

/* Zeroed. */
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);

__attribute__((returns_nonnull)) void *grow_array(void *array, size_t *capacity, size_t needed, size_t size);

/* Makes room for `needed` elements, by doubling. New elements are not initialised. */
#define RESERVE(array, capacity, needed)                                                                     \
    ((needed) > (capacity) ? (void)((array) = grow_array(array, &(capacity), needed, sizeof *(array)))       \
                           : (void)0)

/* Adds one element at the end. */
#define APPEND(array, count, capacity, ...)                                                                  \
    (RESERVE(array, capacity, (count) + 1), (array)[(count)++] = (__VA_ARGS__))

/* qsort may not be given NULL, which an empty array is. */
#define SORT(array, count, compare) ((count) > 1 ? qsort(array, count, sizeof *(array), compare) : (void)0)

/* Lengthens an array to at least `needed` elements, with zeroed ones. */
#define EXTEND(array, count, capacity, needed)                                                               \
    do {                                                                                                     \
        if ((needed) > (count)) {                                                                            \
            RESERVE(array, capacity, needed);                                                                \
            memset((array) + (count), 0, ((needed) - (count)) * sizeof *(array));                            \
            (count) = (needed);                                                                              \
        }                                                                                                    \
    } while (0)

#endif
