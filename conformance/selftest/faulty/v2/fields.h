/* Reads version 2's fields. The first fault ends the reading at once. */
#ifndef CONFORMANCE_SELFTEST_FAULTY_V2_FIELDS_H
#define CONFORMANCE_SELFTEST_FAULTY_V2_FIELDS_H

#include "format.h"

#include <setjmp.h>

typedef struct fields {
    uint8_t *bytes;
    size_t at, end;
    size_t start; /* of the chunk or the event */
    const char *error;
    jmp_buf on_fault;
} fields;

static inline void reject_if(fields *from, bool is_faulty, const char *error)
{
    if (!is_faulty)
        return;
    from->error = error;
    longjmp(from->on_fault, 1);
}

static inline uint64_t take_fixed(fields *from, unsigned size)
{
    uint64_t number = 0;
    for (unsigned i = 0; i < size; i++) {
        reject_if(from, from->at == from->end && !HAS(v2_reads_zeros_past_body), "overrun");
        number |= from->at < from->end ? (uint64_t)from->bytes[from->at++] << 8 * i : 0;
    }
    return number;
}

static inline uint64_t take_groups(fields *from, uint64_t count)
{
    uint64_t number = 0, group = 0x81;
    for (unsigned i = 0; i < count; i++) {
        group = take_fixed(from, 1);
        reject_if(from,
                  group < 0x80 && !HAS_AT(v2_unchecked_mark, i) &&
                      !(HAS(v2_tenth_group_as_bit) && i == 9 && group < 2),
                  "unmarked-group");
        reject_if(from, i == 9 && group > 0x81 && !HAS(v2_unchecked_tenth_group), "number-overflow");
        number |= i < 10 ? (group & 0x7f) << 7 * i : 0;
    }
    reject_if(from, HAS(v2_rejects_overlong) && group == 0x80, "overlong");
    return number;
}

static inline uint64_t take_number(fields *from)
{
    uint64_t count = take_fixed(from, 1);
    reject_if(from, count > OFF_BY(v2_count_limit_off_by, 10), "number-overflow");
    return NARROWED(v2_number_bits, take_groups(from, count));
}

static inline text take_text(fields *from, size_t limit)
{
    uint64_t size = take_number(from);
    reject_if(from, size > limit + HAS_AT(v2_text_limit_over, limit) - HAS_AT(v2_text_limit_under, limit),
              "text-length");
    reject_if(from, size > from->end - from->at, "overrun");
    text taken = {from->bytes + from->at, (size_t)size};
    from->at += taken.size;
    if (HAS(v2_tidies_path) && taken.size >= 2 && memcmp(taken.bytes, "./", 2) == 0)
        return (text){taken.bytes + 2, taken.size - 2};
    return HAS(v2_c_string) ? (text){taken.bytes, strnlen((char *)taken.bytes, taken.size)} : taken;
}

#endif
