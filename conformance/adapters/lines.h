/* A copy of a writing mode's input, line by line, for the parsers that decode in place. */
#ifndef CONFORMANCE_ADAPTERS_LINES_H
#define CONFORMANCE_ADAPTERS_LINES_H

#include "modes.h"

#include <string.h>

typedef struct lines {
    char *copy; /* for the caller to free */
    char *next, *end;
    char *line;
    size_t size; /* of `line`, with its LF */
} lines;

static inline lines copy_lines(const uint8_t *input, size_t size)
{
    char *copy = allocate(size + 1, 1);
    if (size > 0)
        memcpy(copy, input, size);
    return (lines){.copy = copy, .next = copy, .end = copy + size};
}

static inline bool next_line(lines *text)
{
    char *line_end = memchr(text->next, '\n', (size_t)(text->end - text->next));
    text->line = text->next;
    text->next = line_end != NULL ? line_end + 1 : text->end;
    text->size = (size_t)(text->next - text->line);
    return text->size > 0;
}

/* Takes a number and its separator off the front of the line. */
static inline bool take_number(lines *text, char separator, size_t *number)
{
    char *end;
    *number = strtoul(text->line, &end, 10);
    if (*text->line < '0' || *text->line > '9' || *end != separator)
        return false;
    text->size -= (size_t)(end + 1 - text->line);
    text->line = end + 1;
    return true;
}

#endif
