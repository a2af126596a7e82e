/* The part of splice.h's job that knows version 2's files. */
#ifndef CONFORMANCE_RUNNER_V2_SPLICE_H
#define CONFORMANCE_RUNNER_V2_SPLICE_H

#include "conformance/runner/parts.h"

void list_file2_parts(view file, part_kind kind, part_list *list);

part first_body_of_file2(view file);

/* `edited` is `file` after the one edit. Its sizes, its count of chunks and its checksums are made as right,
 * or as wrong, as they were before. */
void mend_file2(view file, const splice *edit, uint8_t *edited);

#endif
