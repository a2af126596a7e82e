/* All that the command writes. An `output` is a buffer in front of a file or a pipe, or just text in memory.
 * What comes from a user's file is escaped or quoted on its way in, so that it stays text wherever it lands.
 */
#ifndef TOOLS_BASE_OUTPUT_H
#define TOOLS_BASE_OUTPUT_H

#include "message.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <yajl/yajl_common.h>

/* escape.c: turns any bytes into valid UTF-8 that is only text. A byte that must not pass becomes \xNN. */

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

/* output.c: buffered output to a file, a pipe or memory. Any I/O error ends the command with a message. */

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

/* quote.c: any bytes as one string of JSON or CSV, with its quotes. Bytes that are not UTF-8 show as \xNN. */

void output_json_string(output *out, const void *bytes, size_t size);

/* Text that a spreadsheet would take for a formula or a number gets an apostrophe in front. */
void output_csv_string(output *out, const void *bytes, size_t size);

/* YAJL does not check what it allocates, so every parser and generator gets these functions, which do. */

extern yajl_alloc_funcs json_memory;

/* output_file.c: an output file that takes its name only once it is complete, so that a failed run harms
 * nothing. */

/* NULL or "-" is standard output. A link is followed. A device, a pipe or a file that is open already, as
 * /dev/stdout is, is written directly. */
output *output_open(const char *path);

/* Whether it is none of those that are written directly, so that other files may go beside it. */
bool output_is_own_file(const output *out);

/* As output_open, but refuses to send the bytes to a terminal. */
output *output_open_binary(const char *path);

/* Ends the writing ahead of output_close, for files that should all get their names or none. */
void output_complete(output *out);

/* With EXIT_FINE the file takes its name. Otherwise it holds the result for the intact part of a damaged
 * input: if that would replace a file that has content, it goes beside it as PATH.partial. */
void output_close(output *out, int status);

/* Closes it and leaves no file, for a run that has no result. */
void output_discard(output *out);

/* The two joined, with a number after them if a file has that name. The caller frees it. */
char *unused_path(const char *path, const char *suffix);

/* scratch.c: files that have no name, and so go with the command however it ends. */

/* In TMPDIR, which tmpfile would ignore. Returns a descriptor for reading and writing. */
int create_scratch_file(void);

/* claim.c: keeps a command from writing to a file that it reads, under whatever name. */

typedef enum file_role { CLAIM_INPUT, CLAIM_OUTPUT } file_role;

/* Dies if the same regular file has been claimed in the other role. */
void claim_file(const struct stat *file, file_role role, const char *name);

#endif
