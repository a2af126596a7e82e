/* Finds the parts of an adapter's input, and edits it so that the counts and offsets in it still hold. */
#ifndef CONFORMANCE_RUNNER_SPLICE_H
#define CONFORMANCE_RUNNER_SPLICE_H

#include "conformance/cases/case.h"
#include "parts.h"

/* Replaces the list's content. The parts are in order, and need not cover the input. */
void list_parts(adapter_mode mode, view input, part_kind kind, part_list *list);

/* The edits are in order and do not overlap. The result replaces what `into` holds. */
void apply_splices(adapter_mode mode, view input, const splice *edits, size_t count, output *into);

/* In a listing of requests, the time on the line that ends at `offset`; 0 at the start. */
uint64_t time_before(view requests, size_t offset);

/* Leaves out the lines in `removed`, and makes those after it earlier by `ticks`. */
void shift_requests(view requests, part removed, uint64_t ticks, output *into);

#endif
