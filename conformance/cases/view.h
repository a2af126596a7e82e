/* Bytes that something else owns. */
#ifndef CONFORMANCE_CASES_VIEW_H
#define CONFORMANCE_CASES_VIEW_H

#include "tools/base/output.h"

#include <stdlib.h>

typedef struct view {
    const uint8_t *bytes;
    size_t size;
} view;

static inline view view_of(const output *memory)
{
    return (view){(const uint8_t *)(memory->buffer != NULL ? memory->buffer : ""), memory->used};
}

static inline view view_from(view whole, size_t offset)
{
    return (view){whole.bytes + offset, whole.size - offset};
}

static inline bool view_starts_with(view whole, view start)
{
    return whole.size >= start.size && memcmp(whole.bytes, start.bytes, start.size) == 0;
}

static inline size_t common_start(view one, view other)
{
    size_t size = 0;
    while (size < one.size && size < other.size && one.bytes[size] == other.bytes[size])
        size++;
    return size;
}

static inline view view_of_text(const char *text)
{
    return (view){(const uint8_t *)text, strlen(text)};
}

static inline bool views_are_equal(view one, view other)
{
    return one.size == other.size && view_starts_with(one, other);
}

static inline view without_byte_order_mark(view text)
{
    const view mark = {(const uint8_t *)"\xef\xbb\xbf", 3};
    return view_starts_with(text, mark) ? view_from(text, mark.size) : text;
}

/* Takes what comes before the next `separator` off the front of `rest`, and drops the separator. */
static inline view take_until(view *rest, char separator)
{
    const uint8_t *end = memchr(rest->bytes, separator, rest->size);
    view taken = {rest->bytes, end != NULL ? (size_t)(end - rest->bytes) : rest->size};
    *rest = view_from(*rest, taken.size + (end != NULL));
    return taken;
}

/* A line without its LF or CRLF. */
static inline view take_line(view *rest)
{
    view line = take_until(rest, '\n');
    line.size -= line.size > 0 && line.bytes[line.size - 1] == '\r';
    return line;
}

static inline size_t count_lines(view text)
{
    size_t count = 0;
    for (; text.size > 0; count++)
        take_line(&text);
    return count;
}

/* Fields count from 0. One that the line lacks is empty. */
static inline view field_of(view line, unsigned index)
{
    for (; index > 0; index--)
        take_until(&line, '\t');
    return take_until(&line, '\t');
}

/* The number that the text starts with, modulo 2^64 if it is negative. */
static inline uint64_t number_in(view text, int base)
{
    char digits[24] = "";
    memcpy(digits, text.bytes, text.size < sizeof digits ? text.size : sizeof digits - 1);
    return strtoull(digits, NULL, base);
}

/* Ends text in memory with a NUL, and returns it. */
static inline char *as_string(output *memory)
{
    *output_reserve(memory, 1) = '\0';
    return memory->buffer;
}

#endif
