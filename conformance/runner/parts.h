/* Ranges of an input, and edits to them. */
#ifndef CONFORMANCE_RUNNER_PARTS_H
#define CONFORMANCE_RUNNER_PARTS_H

#include "conformance/cases/view.h"

#include "tools/base/memory.h"

typedef enum part_kind {
    PART_OUTER,       /* a chunk, or an offset to seek */
    PART_NAMED,       /* an event with its name, or a site */
    PART_EVENT,       /* an event, or a request of a writer */
    PART_AFTER_FAULT, /* a byte, or a run of them if there are many, from the faulty event on */
    PART_KINDS
} part_kind;

typedef struct part {
    size_t start, end;
} part;

typedef struct part_list {
    part *parts;
    size_t count, capacity;
} part_list;

typedef struct splice {
    size_t start, size;
    view replacement; /* no longer than what it replaces */
} splice;

static inline void add_part(part_list *list, size_t start, size_t end)
{
    RESERVE(list->parts, list->capacity, list->count + 1);
    list->parts[list->count++] = (part){start, end};
}

/* One for each byte, or for each run of them if there are many. */
static inline void add_byte_parts(part_list *list, size_t start, size_t end)
{
    enum { MOST_PARTS = 1024 };
    for (size_t step = 1 + (end - start) / MOST_PARTS; start < end; start += step)
        add_part(list, start, end - start > step ? start + step : end);
}

#endif
