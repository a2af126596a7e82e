#include "choices.h"

#include <string.h>

choices choices_from_seed(uint64_t seed)
{
    return (choices){.is_seeded = true, .state = seed};
}

choices choices_from_bytes(const uint8_t *bytes, size_t size)
{
    return (choices){.bytes = bytes, .left = size};
}

bool choices_are_spent(const choices *source)
{
    return !source->is_seeded && source->left == 0;
}

/* SplitMix64, because rand() differs between C libraries and a seed must not. */
static uint64_t next_random(choices *source)
{
    uint64_t mixed = source->state += UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94d049bb133111eb);
    return mixed ^ mixed >> 31;
}

uint64_t choose_below(choices *source, uint64_t bound)
{
    if (source->is_seeded)
        return next_random(source) % bound;
    uint64_t number = 0;
    for (uint64_t range = bound - 1; range > 0 && source->left > 0; range >>= 8, source->left--)
        number = number << 8 | *source->bytes++;
    return number % bound;
}

bool choose_one_in(choices *source, uint64_t odds)
{
    return choose_below(source, odds) == odds - 1;
}

uint64_t choose_number(choices *source, unsigned bits)
{
    uint64_t power = UINT64_C(1) << choose_below(source, bits + 1);
    uint64_t most = (UINT64_C(1) << bits) - 1;
    switch (choose_below(source, 6)) {
    case 0:
        return power - 1;
    case 1:
        return power & most;
    case 2:
        return (power | UINT64_C(1) << choose_below(source, bits + 1)) & most;
    default:
        return choose_below(source, power) | power >> 1;
    }
}

uint32_t choose_value(choices *source, tprof_type type)
{
    /* Zero, infinity and the exponents beside them; with a fraction, subnormals and NaNs. */
    static const uint32_t exponents[] = {0, 0, 1, 127, 254, 255, 255};
    uint32_t is_negative = choose_one_in(source, 2);
    if (choose_one_in(source, 3))
        return (uint32_t)choose_below(source, UINT64_C(1) << 32);
    if (type != TPROF_FLOAT)
        return (uint32_t)choose_number(source, 32) ^ (is_negative * UINT32_MAX);
    uint32_t exponent = CHOOSE_FROM(source, exponents);
    return is_negative << 31 | exponent << 23 | (uint32_t)choose_number(source, 23);
}

/* What text handling, or a table keyed by name, tends to change or choke on. */
/* clang-format off */
static const char *const awkward_text[] = {
    "frame", "Frame", "Aa", "BB", " ", "\t", "\n", "\r", "\r\n", "\x1a", "\x04", "\x7f", "\x80", "\xff",
    "\xff\xfe", "\\", "\\n", "\"", ",", "%s%n", "0", "-1", "null", "__proto__", "constructor", "\x1b[0m",
    "\xef\xbb\xbf", "\xef\xbf\xbd", "\xef\xbf\xbf", "\xc2\x85", "\xc2\xa0", "\xe2\x80\xa8", "\xc3\xa9",
    "e\xcc\x81", "\xef\xac\x81", "\xf0\x9f\x8e\xae", "\xc0\x80", "\xed\xa0\x80", "\xe2\x82",
    "\x01\x03\x01\x61", "\x02", "\x03\xff", TPROF_RESERVED_PREFIX, (TPROF_THREAD_NAME_PREFIX),
    (TPROF_MARK_PREFIX), (TPROF_META_ZONE), (TPROF_WAIT_VARIABLE)};
/* clang-format on */

static size_t join_awkward_text(choices *source, uint8_t *name)
{
    size_t size = 0;
    for (uint64_t parts = 1 + choose_below(source, 3); parts > 0; parts--)
        for (const char *part = CHOOSE_FROM(source, awkward_text); *part != '\0'; part++)
            name[size++] = (uint8_t)*part;
    return size;
}

/* Bytes from `lowest` up, in a run that costs a fuzzer two choices whatever its length. */
static size_t fill_name(choices *source, uint8_t *name, size_t size, unsigned lowest, unsigned range)
{
    choices filler = choices_from_seed(choose_below(source, 1 << 16));
    for (size_t i = 0; i < size; i++)
        name[i] = (uint8_t)(lowest + choose_below(&filler, range));
    return size;
}

size_t choose_name(choices *source, uint8_t name[TPROF_MAX_NAME], size_t size)
{
    static const uint8_t edges[] = {1, 10, 13, 16, 26, 32, 64, 127, 128, 129, 254, 255, 255};
    switch (choose_below(source, size > 0 ? 10 : 8)) {
    case 0:
    case 1:
    case 2:
        return fill_name(source, name, 1 + (size_t)choose_below(source, 8), 'a', 26);
    case 3:
    case 4:
        return join_awkward_text(source, name);
    case 5:
        return fill_name(source, name, 1 + (size_t)choose_below(source, 24), 1, 255);
    case 6:
        return fill_name(source, name, CHOOSE_FROM(source, edges), 'a', 26);
    case 7:
        return fill_name(source, name, 1 + (size_t)choose_below(source, TPROF_MAX_NAME), 1, 255);
    case 8:
        return 1 + (size_t)choose_below(source, size);
    default: {
        size_t changed = choose_one_in(source, 2) ? size - 1 : (size_t)choose_below(source, size);
        name[changed] = name[changed] == ' ' ? '!' : name[changed] ^ 0x20;
        return size;
    }
    }
}
