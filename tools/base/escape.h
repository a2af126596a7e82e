/* Turns any bytes into valid UTF-8 that is only text. A byte that must not pass becomes \xNN. */
#ifndef TOOLS_BASE_ESCAPE_H
#define TOOLS_BASE_ESCAPE_H

#include <stdbool.h>
#include <stddef.h>

#define ESCAPED_SIZE(size) (4 * (size))

typedef enum escape_rule {
    ESCAPE_INVALID, /* only what is not UTF-8: for a format that has its own escapes */
    ESCAPE_CELL,    /* also control characters, but for the tab and line ends that CSV can quote */
    ESCAPE_MESSAGE, /* also those, and the characters that reorder a line */
    ESCAPE_NAME     /* also the backslash, so that two names never look alike */
} escape_rule;

/* Printable ASCII without a quote or a backslash, as most names are. No rule changes it, nor does JSON. */
bool is_plain_text(const void *bytes, size_t size);

/* `at` has room for ESCAPED_SIZE(size) bytes. Returns the end. */
char *escape(char *at, const void *bytes, size_t size, escape_rule rule);

/* The terminal columns that escaped text fills. */
size_t text_width(const char *text, size_t size);

#endif
