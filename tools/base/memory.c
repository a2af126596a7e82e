#include "memory.h"

#include "message.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

/* Not through `die`, as the reference adapter links this file alone. It erases any line of progress. */
void out_of_memory(void)
{
    fprintf(stderr, "%stprof: out of memory\n", isatty(STDERR_FILENO) ? "\r\033[K" : "");
    exit(EXIT_TROUBLE);
}

void *allocated(void *pointer)
{
    if (pointer == NULL)
        out_of_memory();
    return pointer;
}

/* In a large table, most of the time would go to page faults and misses of the address cache. */
static void *with_large_pages(void *array, size_t size)
{
    enum { LEAST_SIZE = 8 << 20 };
    if (size >= LEAST_SIZE) {
#ifdef __linux__
        size_t into_page = (uintptr_t)array % (size_t)getpagesize();
        madvise((char *)array - into_page, into_page + size, MADV_HUGEPAGE);
#endif
    }
    return array;
}

void *allocate(size_t count, size_t size)
{
    return with_large_pages(allocated(calloc(count > 0 ? count : 1, size)), count * size);
}

void *grow_array(void *array, size_t *capacity, size_t needed, size_t size)
{
    *capacity = needed > 2 * *capacity ? needed : 2 * *capacity;
    if (*capacity > SIZE_MAX / size)
        out_of_memory();
    return with_large_pages(allocated(realloc(array, *capacity * size)), *capacity * size);
}
