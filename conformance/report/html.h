/* The parts of the HTML page, which is drawn from JSON reports and has no script. */
#ifndef CONFORMANCE_REPORT_HTML_H
#define CONFORMANCE_REPORT_HTML_H

#include "report.h"

typedef struct column {
    json_t *report;
    size_t number; /* from 1; names may repeat */
} column;

static inline json_t *entry_in(column shown, const char *section, const char *key)
{
    return json_object_get(json_object_get(shown.report, section), key);
}

static inline unsigned long long count_in(json_t *entry, const char *key)
{
    return (unsigned long long)json_number_value(json_object_get(entry, key));
}

static inline bool has_failures(json_t *entry)
{
    return count_in(entry, "failed") > 0 || count_in(entry, "known") > 0;
}

/* html_text.c: pieces of text that both the matrix and the failures show. */

/* Prints nothing if the member is missing. */
void html_member(output *out, const char *before, json_t *entry, const char *key, const char *after);

/* As in "9 new, 2 known". */
void html_failure_counts(output *out, json_t *entry);

/* Its ID, as a link to its row, and its text. */
void html_requirement(output *out, const requirement *rule);

/* html_failures.c: the cases that failed, by level and cause, and again by requirement. */

typedef struct anchor {
    char id[MAX_CASE_NAME];
} anchor;

/* Of a column's failures in the level or the requirement of that name. */
anchor failures_anchor(column shown, const char *name);

void html_failures(output *out, column shown);

#endif
