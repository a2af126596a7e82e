/* A JSON document in a column. Every list in it has a budget of bytes, which bounds the page's size whatever
 * the capture holds, and what a list leaves out is noted for the page to show. */
#ifndef TOOLS_REPORT_DOCUMENT_H
#define TOOLS_REPORT_DOCUMENT_H

#include "column.h"

#include "tools/base/names.h"

#include <yajl/yajl_gen.h>

/* In bytes before packing. A list passes its budget by at most one entry, so together they always fit. */
enum {
    FILES_BUDGET = 4000,
    FINDINGS_BUDGET = 50000, /* for each of two lists */
    THREADS_BUDGET = 300000,
    STATISTICS_BUDGET = 800000,
    TREE_BUDGET = 600000,
    VARIABLES_BUDGET = 200000,
    SITES_BUDGET = 500000
};

typedef struct document {
    column text;
    const name_table *names;
    bool *has_name; /* by number: whether this document, or the one that it follows, spells it */

    /* Private. */
    const struct document *before;
    yajl_gen json;
    size_t spent;
    output omissions; /* sentences, each ended by a NUL */
    uint64_t cut_text_count;
} document;

/* `before` is NULL, or a closed document whose names this one need not repeat. */
void document_open(document *data, const name_table *names, const document *before);

/* Adds the names and the omissions. */
void document_close(document *data);
void document_free(document *data);

/* Each `put_` adds a value: under `key` in an object, or with a NULL key in a list. */
void put_list(document *data, const char *key);
void end_list(document *data);
void put_object(document *data, const char *key);
void end_object(document *data);
void put_count(document *data, const char *key, uint64_t number);
void put_bytes(document *data, const char *key, const void *bytes, size_t size);
void put_text(document *data, const char *key, const char *text);
void put_name(document *data, const char *key, uint32_t name); /* its number */

/* Has a name spelled in the document. */
void use_name(document *data, uint32_t name);

void note_omission(document *data, const char *format, ...) PRINTF_LIKE(2);

static inline size_t budget_of(const document *data, size_t bytes)
{
    return data->spent + bytes;
}

static inline bool within(const document *data, size_t budget)
{
    return data->spent < budget;
}

#endif
