#include "conformance/selftest/faulty/faulty.h"

static bool fail(reader *self, const char *error)
{
    self->error = error;
    return false;
}

static bool read_byte(reader *self, unsigned *byte)
{
    size_t taken = self->at - self->start;
    if (self->at < self->input.size) {
        *byte = self->input.bytes[self->at++];
        return true;
    }
    if (HAS_AT(allows_cut_in, self->input.bytes[self->start] % 32) || HAS_AT(allows_cut_after, taken))
        return false;
    return fail(self, "truncated");
}

typedef enum field { GAP, ABSOLUTE_TIME, VALUE } field;

static bool is_mark_checked(const reader *self, const event *next, field kind, unsigned index)
{
    size_t left = self->input.size - self->at;
    if (PAST(unchecked_fast_path, left) || (HAS(unchecked_slow_path) && left < 8))
        return false;
    if (HAS(unchecked_at_refill) &&
        self->start / (size_t)chosen_value != (self->at - 1) / (size_t)chosen_value)
        return false;
    if (HAS(unchecked_opening_checkpoint) && kind == ABSOLUTE_TIME && self->start == 0)
        return self->input.bytes[self->at - 1] == 0;
    if (kind == GAP)
        return !HAS_AT(unchecked_gap_mark, index) &&
               !(HAS_AT(unchecked_mark_in, next->id) && next->count == 6 && index == 1);
    return kind == VALUE ? !HAS_AT(unchecked_value_mark, index) : !HAS_AT(unchecked_checkpoint_mark, index);
}

static bool read_groups(reader *self, const event *next, field kind, uint64_t *number)
{
    unsigned count = kind == GAP ? next->count : kind == VALUE ? 5 : 8;
    bool is_lost = false;
    *number = 0;
    for (unsigned i = 0, byte = 0; i < count; i++) {
        is_lost |=
            HAS(value_split_at_refill) && kind == VALUE && i > 0 && self->at % (size_t)chosen_value == 0;
        if (!read_byte(self, &byte))
            return false;
        if (byte < 0x80 && is_mark_checked(self, next, kind, i))
            return fail(self, "unmarked-group");
        uint64_t bits = (uint64_t)(is_lost ? 0 : byte % 0x80) << 7 * i;
        *number |= HAS(int_shift) && kind == GAP ? (uint64_t)(int64_t)(int32_t)bits : bits;
    }
    return true;
}

static bool is_backward(const reader *self, uint64_t time)
{
    if (HAS(backward_in_32_bits))
        return time < self->time && (uint32_t)time < (uint32_t)self->time;
    if (HAS(backward_in_double))
        return (double)time < (double)self->time;
    if (HAS(backward_from_checkpoint))
        return time < self->checkpoint_time;
    if (HAS(rejects_jump))
        return time != self->time;
    return !HAS(unchecked_backward) && time < self->time + HAS(rejects_equal_checkpoint);
}

static bool read_checkpoint(reader *self, event *next)
{
    if (!read_groups(self, next, ABSOLUTE_TIME, &next->time))
        return false;
    if (is_backward(self, next->time))
        return fail(self, "time-backward");
    self->checkpoint_time = next->time;
    return true;
}

static bool read_gap(reader *self, event *next)
{
    if (!read_groups(self, next, GAP, &next->gap))
        return false;
    if (HAS_AT(rejects_overlong, next->count) && self->input.bytes[self->at - 1] == 0x80)
        return fail(self, "overlong");
    next->gap = NARROWED(gap_bits, next->gap);
    next->time = self->time + (HAS_AT(ignores_gap_of, next->id) ? 0 : next->gap);
    if (next->time > OFF_BY(time_limit_off_by, MAX_TIME) && !HAS_AT(unchecked_overflow_in, next->id))
        return fail(self, "time-overflow");
    return true;
}

static text as_mistaken_name(text name)
{
    if (PAST(name_buffer, name.size))
        name.size = (size_t)chosen_value;
    if (HAS(c_string))
        name.size = strnlen((char *)name.bytes, name.size);
    if (HAS(strips_byte_order_mark) && name.size >= 3 && memcmp(name.bytes, "\xef\xbb\xbf", 3) == 0)
        name = (text){name.bytes + 3, name.size - 3};
    while (HAS(trims_name) && name.size > 0 && name.bytes[name.size - 1] == ' ')
        name.size--;
    for (size_t i = 0; HAS(decodes_utf8) && i < name.size; i++)
        name.bytes[i] = name.bytes[i] > 0xf4 ? '?' : name.bytes[i];
    return name;
}

static bool read_info(reader *self, event *next)
{
    unsigned length = 0, byte = 0;
    if (!read_byte(self, &length))
        return false;
    if ((HAS(signed_length) && length > 127) || (HAS(rejects_empty_info) && length == 0))
        return fail(self, "length");
    text name = {self->input.bytes + self->at, length};
    for (; length > 0; length--)
        if (!read_byte(self, &byte))
            return false;
    next->name = as_mistaken_name(name);
    return true;
}

uint32_t quieted(uint32_t float_bits)
{
    return (float_bits & 0x7fffffff) > 0x7f800000 ? float_bits | 0x400000 : float_bits;
}

static uint32_t as_mistaken_float(uint32_t bits)
{
    uint32_t magnitude = bits & 0x7fffffff;
    if (HAS(float_digits) && magnitude < 0x7f800000) {
        char digits[40];
        float number;
        memcpy(&number, &bits, sizeof number);
        snprintf(digits, sizeof digits, "%.*g", (int)chosen_value, number);
        number = strtof(digits, NULL);
        memcpy(&bits, &number, sizeof bits);
    }
    if (HAS(one_nan) && magnitude > 0x7f800000)
        return 0x7fc00000;
    if (HAS(flushes_subnormal) && magnitude < 0x800000)
        return bits - magnitude;
    return HAS(quiets_nan) ? quieted(bits) : HAS(loses_negative_zero) && magnitude == 0 ? 0 : bits;
}

static bool read_value(reader *self, event *next)
{
    bool is_checked = !(HAS(zones_skip_values) && self->mode == ZONES_MODE);
    uint64_t number = 0;
    if (!read_byte(self, &next->type))
        return false;
    next->type = HAS_AT(allows_type, next->type) ? UINT : next->type;
    if (is_checked && (next->type < INT || next->type > FLOAT))
        return fail(self, "unknown-type");
    if (!read_groups(self, next, VALUE, &number))
        return false;
    if (HAS(unchecked_spare_bit))
        number &= ~(UINT64_C(1) << (28 + chosen_value));
    if (is_checked && number >> 32 != 0)
        return fail(self, "spare-bits");
    next->bits = HAS(unswapped_value) ? (uint32_t)number : __builtin_bswap32((uint32_t)number);
    next->bits = next->type == FLOAT ? as_mistaken_float(next->bits) : next->bits;
    return true;
}

/* False at the end of the input, and at zeros that are taken for it. */
static bool has_event(reader *self)
{
    size_t left = self->input.size - self->at, zeros = 0;
    while (zeros < left && self->input.bytes[self->at + zeros] == 0)
        zeros++;
    if (left == 0 || (HAS(zeros_end_input) && zeros >= 2 && zeros < left))
        return false;
    if (zeros < left)
        return true;
    return !PAST(allows_zero_tail, zeros + 1) &&
           fail(self, HAS(zero_tail_as_cut) ? "truncated" : "zero-tail");
}

static bool read_head(reader *self, event *next)
{
    self->start = self->at;
    if (!has_event(self))
        return false;
    unsigned id_byte = self->input.bytes[self->at++];
    *next = (event){.id = id_byte & (HAS(id_mask) ? (unsigned)chosen_value : 31),
                    .count = id_byte >> 5,
                    .time = self->time,
                    .offset = self->start};
    bool is_skipped = HAS_AT(skips_reserved_id, next->id) || HAS_AT(skips_id_byte, id_byte) ||
                      (HAS_AT(skips_reserved_id_after, self->last_id) && self->mode == ZONES_MODE);
    if ((next->id > VARIABLE && !is_skipped) || (HAS(signed_id_byte) && id_byte > 127))
        return fail(self, "reserved-id");
    if (next->id != CHECKPOINT)
        return read_gap(self, next);
    return next->count == 0 || HAS_AT(allows_checkpoint_count, next->count) || fail(self, "checkpoint-count");
}

bool read_event(reader *self, event *next)
{
    static bool (*const payloads[])(reader *, event *) = {read_checkpoint, NULL, NULL, read_info, read_value};
    do {
        if (!read_head(self, next))
            return false;
    } while (next->id > VARIABLE);
    if (payloads[next->id] != NULL && !payloads[next->id](self, next))
        return false;
    if (PAST(event_buffer, self->at - self->start) ||
        (HAS(split_at_refill) && self->start / (size_t)chosen_value != (self->at - 1) / (size_t)chosen_value))
        return fail(self, "truncated");
    self->last_id = next->id;
    if (!(HAS(ignores_jump) && next->id == CHECKPOINT))
        self->time = next->time;
    next->time = HAS(time_in_double) ? (uint64_t)(double)next->time : NARROWED(time_bits, next->time);
    return true;
}
