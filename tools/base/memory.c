#include "memory.h"

#include "message.h"

#include <stdlib.h>

void out_of_memory(void)
{
    die("out of memory");
}

void *allocated(void *pointer)
{
    if (pointer == NULL)
        out_of_memory();
    return pointer;
}

void *allocate(size_t count, size_t size)
{
    return allocated(calloc(count > 0 ? count : 1, size));
}

void *grow_array(void *array, size_t *capacity, size_t needed, size_t size)
{
    *capacity = needed > 2 * *capacity ? needed : 2 * *capacity;
    return allocated(reallocarray(array, *capacity, size));
}
