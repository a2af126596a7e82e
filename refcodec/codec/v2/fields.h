/* Version 2's fields, read within bounds (section 1 of its spec). The first fault sticks, and nothing is read
 * after it, so a caller takes fields in order and looks at the status once. */
#ifndef TPROF_CODEC_FIELDS2_H
#define TPROF_CODEC_FIELDS2_H

#include "../groups.h"

#include <tprof/format2.h>

typedef struct tprof2_fields {
    tprof_read_cursor in;
    tprof_status status;
} tprof2_fields;

static inline tprof2_fields tprof2_fields_of(tprof2_text bytes)
{
    return (tprof2_fields){{bytes.bytes, bytes.size, 0}, TPROF_OK};
}

static inline tprof2_text tprof2_unread(const tprof2_fields *from)
{
    return (tprof2_text){from->in.bytes + from->in.used, from->in.size - from->in.used};
}

static inline void tprof2_note(tprof2_fields *from, tprof_status status)
{
    if (from->status == TPROF_OK)
        from->status = status == TPROF_TRUNCATED ? TPROF_OVERRUN : status; /* FIELD-4 */
}

static inline uint8_t tprof2_take_byte(tprof2_fields *from)
{
    uint8_t byte = 0;
    if (from->status == TPROF_OK)
        tprof2_note(from, tprof_take_byte(&from->in, &byte));
    return byte;
}

/* A u32 or a u64. */
static inline uint64_t tprof2_take_fixed(tprof2_fields *from, unsigned size)
{
    uint64_t number = 0;
    for (unsigned i = 0; i < size; i++)
        number |= (uint64_t)tprof2_take_byte(from) << (8 * i);
    return number;
}

static inline uint64_t tprof2_take_groups(tprof2_fields *from, unsigned count)
{
    uint64_t number = 0;
    if (from->status == TPROF_OK)
        tprof2_note(from, tprof_take_groups(&from->in, count, &number)); /* FIELD-1, FIELD-5 */
    return number;
}

static inline uint64_t tprof2_take_number(tprof2_fields *from)
{
    unsigned count = tprof2_take_byte(from);
    if (count > TPROF2_MAX_NUMBER_GROUPS)
        tprof2_note(from, TPROF_NUMBER_OVERFLOW); /* FIELD-2 */
    uint64_t number = tprof2_take_groups(from, count);
    if (count == TPROF2_MAX_NUMBER_GROUPS && from->in.bytes[from->in.used - 1] > 0x81)
        tprof2_note(from, TPROF_NUMBER_OVERFLOW); /* FIELD-2 */
    return number;
}

static inline tprof2_text tprof2_take_text(tprof2_fields *from, size_t limit)
{
    uint64_t size = tprof2_take_number(from);
    if (size > limit)
        tprof2_note(from, TPROF_TEXT_LENGTH); /* FIELD-3 */
    tprof2_text text = {NULL, (size_t)size};
    if (from->status == TPROF_OK)
        tprof2_note(from, tprof_take_text(&from->in, text.size, &text.bytes));
    return text;
}

static inline tprof2_name tprof2_take_name(tprof2_fields *from, uint64_t site_count, size_t limit)
{
    tprof2_name name = {tprof2_take_number(from), {NULL, 0}};
    if (name.site > site_count)
        tprof2_note(from, TPROF_UNKNOWN_SITE); /* SITE-2 */
    if (name.site == 0)
        name.text = tprof2_take_text(from, limit);
    return name;
}

#endif
