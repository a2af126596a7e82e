/* The names of the open zones, kept beyond the batch that brought them. A zeroed one is empty. */
#ifndef TOOLS_FORMATS_CHROME_NAME_STACK_H
#define TOOLS_FORMATS_CHROME_NAME_STACK_H

#include "tools/base/memory.h"
#include "tools/base/names.h"

#include <stdlib.h>
#include <string.h>

typedef struct name_stack {
    size_t depth;

    /* Private. */
    size_t *ends;
    size_t end_capacity;
    uint8_t *bytes;
    size_t byte_capacity;
} name_stack;

static inline size_t name_stack_start(const name_stack *stack, size_t index)
{
    return index > 0 ? stack->ends[index - 1] : 0;
}

static inline void name_stack_push(name_stack *stack, name_text name)
{
    size_t at = name_stack_start(stack, stack->depth);
    RESERVE(stack->ends, stack->end_capacity, stack->depth + 1);
    RESERVE(stack->bytes, stack->byte_capacity, at + name.size + NAME_PADDING);
    memcpy(stack->bytes + at, name.bytes, NAME_PADDING);
    if (name.size > NAME_PADDING)
        memcpy(stack->bytes + at, name.bytes, name.size);
    stack->ends[stack->depth++] = at + name.size;
}

/* Index 0 is the outermost. The name is padded, and lasts until the next push. To pop, lower `depth`. */
static inline const uint8_t *name_stack_at(const name_stack *stack, size_t index, uint32_t *size)
{
    size_t at = name_stack_start(stack, index);
    *size = (uint32_t)(stack->ends[index] - at);
    return stack->bytes + at;
}

static inline void name_stack_free(name_stack *stack)
{
    free(stack->ends);
    free(stack->bytes);
}

#endif
