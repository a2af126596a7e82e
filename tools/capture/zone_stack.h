/* Pairs one thread's starts and ends into zones, with their self times. */
#ifndef TOOLS_CAPTURE_ZONE_STACK_H
#define TOOLS_CAPTURE_ZONE_STACK_H

#include "event.h"
#include "tools/base/memory.h"

typedef struct open_zone {
    uint64_t start;
    uint64_t unspent; /* `start` less the stack's `spent` at that time */
    uint32_t name, site;
    uint32_t key;
    uint32_t flags;
} open_zone;

typedef struct closed_zone {
    uint64_t start, duration, self;
    uint32_t name, site;
    uint32_t key, parent_key; /* as given to zone_stack_push; a top-level zone's parent has NO_NAME */
    uint32_t level;           /* 1 at the top */
    uint32_t flags;           /* of its start and its end */
} closed_zone;

/* A zeroed one is empty. Free `zones` afterwards. */
typedef struct zone_stack {
    open_zone *zones; /* by level, from 1 */
    size_t depth, capacity;
    uint64_t spent; /* the self times of all closed zones: with none open, the thread's active time */
} zone_stack;

/* Makes room for a zone to start inside `depth` others. */
static inline void zone_stack_reserve(zone_stack *stack, size_t depth)
{
    if (__builtin_expect(depth + 2 > stack->capacity, 0)) {
        size_t capacity = stack->capacity; /* a stack whose address is not taken can stay in registers */
        stack->zones = grow_array(stack->zones, &capacity, depth + 2, sizeof *stack->zones);
        stack->capacity = capacity;
        stack->zones[0] = (open_zone){.key = NO_NAME};
    }
}

/* For a stack that has room. `own_flags` lie above the low byte. */
static inline void zone_stack_push_within(zone_stack *stack, const capture_event *start, uint32_t key,
                                          uint32_t own_flags)
{
    stack->zones[++stack->depth] = (open_zone){
        start->time, start->time - stack->spent, start->name, start->site, key, start->flags | own_flags};
}

static inline void zone_stack_push(zone_stack *stack, const capture_event *start, uint32_t key)
{
    zone_stack_reserve(stack, stack->depth);
    zone_stack_push_within(stack, start, key, 0);
}

static inline closed_zone zone_stack_pop(zone_stack *stack, const capture_event *end)
{
    const open_zone *top = &stack->zones[stack->depth];
    uint64_t self = end->time - stack->spent - top->unspent;
    stack->spent += self;
    return (closed_zone){.start = top->start,
                         .duration = end->time - top->start,
                         .self = self,
                         .name = top->name,
                         .site = top->site,
                         .key = top->key,
                         .parent_key = top[-1].key,
                         .level = (uint32_t)stack->depth--,
                         .flags = top->flags | end->flags};
}

/* Call after a batch, so that a thread that has ended holds no memory. */
static inline void zone_stack_trim(zone_stack *stack)
{
    if (stack->depth == 0) {
        free(stack->zones);
        *stack = (zone_stack){.spent = stack->spent};
    }
}

/* It has level 0, and no self time. */
static inline closed_zone span_as_zone(const capture_event *span)
{
    return (closed_zone){.start = span->time - span->value.as_uint,
                         .duration = span->value.as_uint,
                         .name = span->name,
                         .site = span->site,
                         .flags = span->flags};
}

#endif
