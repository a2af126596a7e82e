#include "json_memory.h"

#include "memory.h"

#include <stdlib.h>

static void *json_allocate(void *context, size_t size)
{
    (void)context;
    return allocated(malloc(size));
}

static void *json_resize(void *context, void *memory, size_t size)
{
    (void)context;
    return allocated(realloc(memory, size));
}

static void json_free(void *context, void *memory)
{
    (void)context;
    free(memory);
}

yajl_alloc_funcs json_memory = {json_allocate, json_resize, json_free, NULL};
