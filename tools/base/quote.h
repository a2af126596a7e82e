/* Any bytes as one string of JSON or CSV, with its quotes. Bytes that are not UTF-8 show as \xNN. */
#ifndef TOOLS_BASE_QUOTE_H
#define TOOLS_BASE_QUOTE_H

#include "output.h"

void output_json_string(output *out, const void *bytes, size_t size);

/* Text that a spreadsheet would take for a formula or a number gets an apostrophe in front. */
void output_csv_string(output *out, const void *bytes, size_t size);

#endif
