/* The page's data, as one JSON document. Every list in it has a budget of bytes, which bounds the page's
 * size whatever the capture holds, and what a list leaves out is noted for the page to show. */
#ifndef TOOLS_REPORT_DOCUMENT_H
#define TOOLS_REPORT_DOCUMENT_H

#include "report.h"

#include <yajl/yajl_gen.h>

/* In bytes. A list passes its budget by at most one entry. With the frame chart's 4,096 points they come
 * to under 4.8 MB. */
enum {
    FILES_BUDGET = 4000,
    THREADS_BUDGET = 150000,
    STATISTICS_BUDGET = 500000,
    TREE_BUDGET = 500000,
    VARIABLES_BUDGET = 700000,
    TIMELINES_BUDGET = 2000000,
    FRAME_LIST_BUDGET = 6000 /* for each of a worst frame's three lists */
};

typedef struct document {
    output text;
    yajl_gen json;
    output omissions; /* sentences, each ended by a NUL */
    uint64_t origin;  /* times count from here, so that a double holds them exactly */
    uint64_t cut_name_count;
} document;

void document_open(document *data, uint64_t origin);

/* Adds the omissions. The caller frees `text.buffer`. */
void document_close(document *data);

/* Each `put_` adds a value: under `key` in an object, or with a NULL key in a list. */
void put_list(document *data, const char *key);
void end_list(document *data);
void put_object(document *data, const char *key);
void end_object(document *data);
void put_count(document *data, const char *key, uint64_t number);
void put_real(document *data, const char *key, double number);
void put_time(document *data, const char *key, uint64_t time);
void put_text(document *data, const char *key, const char *text);
void put_value(document *data, const char *key, typed_value shown); /* as text, so that it stays exact */
void put_name(document *data, const char *key, name_text name);

void note_omission(document *data, const char *format, ...) PRINTF_LIKE(2);

static inline size_t budget_of(const document *data, size_t bytes)
{
    return data->text.used + bytes;
}

static inline bool within(const document *data, size_t budget)
{
    return data->text.used < budget;
}

/* The sections. */
void put_threads(document *data, const report *page, const capture *whole);
void put_statistics(document *data, statistics *stats);
void put_tree(document *data, path_tree *tree);
void put_variables(document *data, report *page);
void put_frames(document *data, report *page);

#endif
