/* Finds the parts of an adapter's input, and edits it so that the counts and offsets in it still hold. */
#ifndef CONFORMANCE_RUNNER_SPLICE_H
#define CONFORMANCE_RUNNER_SPLICE_H

#include "case.h"

typedef enum part_kind {
    PART_OUTER,       /* a chunk of the framing, or an offset to seek */
    PART_NAMED,       /* an event with its name */
    PART_EVENT,       /* an event, or a request in write mode */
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

/* Replaces the list's content. The parts are in order, and need not cover the input. */
void list_parts(adapter_mode mode, view input, part_kind kind, part_list *list);

typedef struct splice {
    size_t start, size;
    const char *replacement; /* no longer than what it replaces */
} splice;

/* The edits are in order and do not overlap. The result replaces what `into` holds. */
void apply_splices(adapter_mode mode, view input, const splice *edits, size_t count, output *into);

/* In a listing of requests, the time on the line that ends at `offset`; 0 at the start. */
uint64_t time_before(view requests, size_t offset);

/* Leaves out the lines in `removed`, and makes those after it earlier by `ticks`. */
void shift_requests(view requests, part removed, uint64_t ticks, output *into);

#endif
