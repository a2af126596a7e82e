/* Bytes and groups, read and written one at a time within bounds (section 2.1 of the spec). */
#ifndef TPROF_CODEC_GROUPS_H
#define TPROF_CODEC_GROUPS_H

#include <tprof/status.h>

#define TPROF_GROUP_BITS 7
#define TPROF_GROUP_MARK 0x80
#define TPROF_GROUP_MASK 0x7f

/* Reads from `size` bytes, of which the first `used` have been read. */
typedef struct tprof_read_cursor {
    const uint8_t *bytes;
    size_t size;
    size_t used;
} tprof_read_cursor;

static inline tprof_status tprof_take_byte(tprof_read_cursor *in, uint8_t *byte)
{
    if (in->used == in->size)
        return TPROF_TRUNCATED; /* EVT-1 */
    *byte = in->bytes[in->used++];
    return TPROF_OK;
}

/* Points `text` at the next `size` bytes. */
static inline tprof_status tprof_take_text(tprof_read_cursor *in, size_t size, const uint8_t **text)
{
    if (size > in->size - in->used)
        return TPROF_TRUNCATED; /* EVT-1 */
    *text = in->bytes + in->used;
    in->used += size;
    return TPROF_OK;
}

/* Reads `count` groups, 0 to 10. Of a tenth group, `number` has room for only the lowest bit. */
static inline tprof_status tprof_take_groups(tprof_read_cursor *in, unsigned count, uint64_t *number)
{
    *number = 0;
    for (unsigned i = 0; i < count; i++) {
        uint8_t group;
        tprof_status status = tprof_take_byte(in, &group);
        if (status != TPROF_OK)
            return status;
        if (!(group & TPROF_GROUP_MARK))
            return TPROF_UNMARKED_GROUP;                                           /* GRP-1 */
        *number |= (uint64_t)(group & TPROF_GROUP_MASK) << (TPROF_GROUP_BITS * i); /* GRP-2 */
    }
    return TPROF_OK;
}

/* How many bytes 0x00 come first. */
static inline size_t tprof_count_zeros(const uint8_t *bytes, size_t size)
{
    size_t count = 0;
    while (count < size && bytes[count] == 0)
        count++;
    return count;
}

/* Writes to `size` bytes. What does not fit is only counted in `used`, so a cursor of size 0 measures. */
typedef struct tprof_write_cursor {
    uint8_t *bytes;
    size_t size;
    size_t used;
} tprof_write_cursor;

static inline void tprof_put_byte(tprof_write_cursor *out, uint8_t byte)
{
    if (out->used < out->size)
        out->bytes[out->used] = byte;
    out->used++;
}

static inline void tprof_put_text(tprof_write_cursor *out, const uint8_t *text, size_t size)
{
    for (size_t i = 0; i < size; i++)
        tprof_put_byte(out, text[i]);
}

static inline void tprof_put_groups(tprof_write_cursor *out, unsigned count, uint64_t number)
{
    for (unsigned i = 0; i < count; i++) {
        tprof_put_byte(out, TPROF_GROUP_MARK | (number & TPROF_GROUP_MASK)); /* GRP-2 */
        number >>= TPROF_GROUP_BITS;
    }
}

static inline unsigned tprof_fewest_groups(uint64_t number)
{
    unsigned count = 0;
    for (; number != 0; number >>= TPROF_GROUP_BITS)
        count++;
    return count;
}

/* A Variable's value travels with its four bytes in the opposite order (VAL-3). */
static inline uint32_t tprof_reversed_bytes(uint32_t bits)
{
    uint32_t reversed = 0;
    for (int i = 0; i < 4; i++, bits /= 256)
        reversed = reversed * 256 + bits % 256;
    return reversed;
}

#endif
