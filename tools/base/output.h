/* Buffered output to a file, a pipe or memory. Any I/O error ends the command with a message. */
#ifndef TOOLS_BASE_OUTPUT_H
#define TOOLS_BASE_OUTPUT_H

#include "escape.h"
#include "message.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* A zeroed one collects text in memory, from `buffer` to `buffer + used`; free `buffer` afterwards. */
typedef struct output {
    char *buffer;
    size_t used;
    size_t capacity;
    const char *name; /* of the file, for messages; NULL in memory */
    int descriptor;
} output;

/* Commands print only through this. main flushes it. */
output *standard_output(void);

void output_flush(output *out);
void output_make_room(output *out, size_t size);

/* Gives room for `size` bytes; pass the end of those written to output_commit. */
static inline char *output_reserve(output *out, size_t size)
{
    if (out->capacity - out->used <= size)
        output_make_room(out, size);
    return out->buffer + out->used;
}

static inline void output_commit(output *out, const char *end)
{
    out->used = (size_t)(end - out->buffer);
}

static inline void output_bytes(output *out, const void *bytes, size_t size)
{
    if (size > 0)
        output_commit(out, mempcpy(output_reserve(out, size), bytes, size));
}

static inline void output_text(output *out, const char *text)
{
    output_bytes(out, text, strlen(text));
}

void output_format(output *out, const char *format, ...) PRINTF_LIKE(2);
void output_decimal(output *out, uint64_t number);
void output_spaces(output *out, size_t count);
void output_escaped(output *out, const void *bytes, size_t size, escape_rule rule);

#endif
