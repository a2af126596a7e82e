/* A list of numbers in 7-bit groups, gzipped a piece at a time on another thread. Like numbers compress best
 * together, so the page's data is a few such columns. One that outgrows any page moves to a scratch file.
 *
 *     column numbers = {0};
 *     ... column_put(&numbers, number) ...
 *     column_finish(&numbers);
 *     ... column_print, or column_get from a column_reader ...
 *     column_free(&numbers);
 */
#ifndef TOOLS_REPORT_COLUMN_H
#define TOOLS_REPORT_COLUMN_H

#include "tools/base/output.h"

#include <pthread.h>

enum { COLUMN_PIECE_SIZE = 1 << 20, MOST_GROUPS = 10 };

typedef struct column_piece {
    output plain, packed;
    pthread_t packer;
    bool has_packer;
} column_piece;

/* A zeroed one is empty. It must not move until it is finished. */
typedef struct column {
    uint64_t size, packed_size; /* so far; whole once it is finished */

    /* Private. */
    output filling;
    column_piece packing;
    output stored; /* each piece's two sizes, and then its gzip */
} column;

/* Ends a piece. Called early, it lets the last one be packed during other work. */
void column_start_packing(column *numbers);

/* Gives room for `size` bytes, which stay in one piece; pass the end of those written to column_commit. */
static inline uint8_t *column_reserve(column *numbers, size_t size)
{
    if (numbers->filling.used + size >= COLUMN_PIECE_SIZE)
        column_start_packing(numbers);
    return (uint8_t *)output_reserve(&numbers->filling, size);
}

static inline void column_commit(column *numbers, const uint8_t *end)
{
    output_commit(&numbers->filling, (const char *)end);
}

/* Needs room for MOST_GROUPS. Times take one group or two in no pattern, so that choice is not a branch. */
static inline uint8_t *put_groups(uint8_t *at, uint64_t number)
{
    for (; __builtin_expect(number >= 1 << 14, 0); number >>= 7)
        *at++ = (uint8_t)(number | 128);
    size_t is_long = number > 127;
    at[0] = (uint8_t)(number | is_long << 7);
    at[1] = (uint8_t)(number >> 7);
    return at + 1 + is_long;
}

static inline void column_put(column *numbers, uint64_t number)
{
    column_commit(numbers, put_groups(column_reserve(numbers, MOST_GROUPS), number));
}

/* The step from one number to the next, which may be down. */
static inline void column_put_step(column *numbers, uint64_t from, uint64_t to)
{
    column_put(numbers, to >= from ? 2 * (to - from) : 2 * (from - to) - 1);
}

static inline void column_put_bytes(column *numbers, const void *bytes, size_t size)
{
    column_commit(numbers, mempcpy(column_reserve(numbers, size), bytes, size));
}

void column_finish(column *numbers);

/* As an element of the page, with a line of base64 for each piece. */
void column_print(const column *numbers, const char *name, output *out);

void column_free(column *numbers);

/* Zero it, and set `source`. */
typedef struct column_reader {
    const column *source;

    /* Private. */
    const uint8_t *next, *end;
    uint64_t offset;
    output plain, packed;
} column_reader;

void column_read_piece(column_reader *reader);
void column_reader_free(column_reader *reader);

/* What one column_put_bytes put. It lasts until the next read. */
static inline const uint8_t *column_get_bytes(column_reader *reader, size_t size)
{
    if (reader->next == reader->end && size > 0)
        column_read_piece(reader);
    const uint8_t *bytes = reader->next;
    if (size > 0)
        reader->next += size;
    return bytes;
}

static inline uint64_t column_get(column_reader *reader)
{
    const uint8_t *at = column_get_bytes(reader, 1);
    uint64_t number = *at & 127;
    for (unsigned shift = 7; *at++ > 127; shift += 7)
        number |= (uint64_t)(*at & 127) << shift;
    reader->next = at;
    return number;
}

static inline uint64_t column_get_step(column_reader *reader, uint64_t from)
{
    uint64_t step = column_get(reader);
    return step % 2 == 0 ? from + step / 2 : from - step / 2 - 1;
}

#endif
