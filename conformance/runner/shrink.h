/* Shrinks a failure: splice.c knows where an input can be cut, and shrink.c tries the cuts. */
#ifndef CONFORMANCE_RUNNER_SHRINK_H
#define CONFORMANCE_RUNNER_SHRINK_H

#include "runner.h"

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
    APPEND(list->parts, list->count, list->capacity, (part){start, end});
}

/* One for each byte, or for each run of them if there are many. */
static inline void add_byte_parts(part_list *list, size_t start, size_t end)
{
    enum { MOST_PARTS = 1024 };
    for (size_t step = 1 + (end - start) / MOST_PARTS; start < end; start += step)
        add_part(list, start, end - start > step ? start + step : end);
}

/* splice.c: finds an input's parts, and edits it so that the counts and offsets in it still hold. */

/* Replaces the list's content. The parts are in order, and need not cover the input. */
void list_parts(adapter_mode mode, view input, part_kind kind, part_list *list);

/* The edits are in order and do not overlap. The result replaces what `into` holds. */
void apply_splices(adapter_mode mode, view input, const splice *edits, size_t count, output *into);

/* In a listing of requests, the time on the line that ends at `offset`; 0 at the start. */
uint64_t time_before(view requests, size_t offset);

/* Leaves out the lines in `removed`, and makes those after it earlier by `ticks`. */
void shift_requests(view requests, part removed, uint64_t ticks, output *into);

/* v2/splice.c: the same for version 2's files. */

void list_file2_parts(view file, part_kind kind, part_list *list);

part first_body_of_file2(view file);

/* `edited` is `file` after the one edit. Its sizes, its count of chunks and its checksums are made as right,
 * or as wrong, as they were before. */
void mend_file2(view file, const splice *edit, uint8_t *edited);

/* shrink.c: makes a failing case's input as small as it can while the failure stays the same. */

typedef struct shrink_request {
    connection *line;
    bool ignores_times;
    const case_result *original;
    double deadline;
} shrink_request;

/* `made` is the verdict on the last reply on the request's line. */
bool fails_alike(const shrink_request *request, const verdict *made);

/* Changes `test`, whose bytes are then in `store`. False if time ran out while there was more to try. */
bool shrink(const shrink_request *request, test_case *test, case_store *store);

#endif
