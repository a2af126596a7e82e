/* What dump, zones and vars share: one record a line, after its thread if there may be several. */
#ifndef TOOLS_CLI_RECORD_LIST_H
#define TOOLS_CLI_RECORD_LIST_H

#include "options.h"

#include <tprof/listing.h>

#define THREAD_COLUMN                                                                                        \
    {                                                                                                        \
        "thread", "thread", 6                                                                                \
    }

typedef struct record_list {
    table_format format;
    const table_column *columns; /* THREAD_COLUMN comes first */
    size_t column_count;
    table rows; /* begun with the first record */
} record_list;

/* Opens a row of `rows` and fills its thread cell. */
table *begin_record(record_list *list, const capture *whole, const capture_thread *thread);

/* Opens a line of a listing, with TPROF_MAX_LINE bytes of room. Pass its end to output_commit. */
static inline char *begin_listing_line(output *out, const capture *whole, const capture_thread *thread)
{
    char *at = output_reserve(out, TPROF_MAX_DECIMAL + TPROF_MAX_LINE);
    if (whole->has_many_threads) {
        at = tprof_list_decimal(at, thread->index);
        *at++ = '\t';
    }
    return at;
}

/* A name of any length, as a listing has it. */
void list_hex_name(output *out, name_text name);

/* Reads the capture, whose receiver prints the records. Returns the exit status. */
int list_records(record_list *list, capture *whole);

#endif
