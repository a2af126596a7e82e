#include "listing_text.h"

#include <tprof/internal/words.h>

const char *tprof_kind_word(tprof_event_id id, tprof_type type)
{
    static const char *const by_id[] = {"checkpoint", "zone_start", "zone_end", "info"};
    static const char *const by_type[] = {"int", "uint", "float"};
    return id == TPROF_VARIABLE ? by_type[type - TPROF_INT] : by_id[id];
}

#define LIST_EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))
#define LIST_EIGHT_DIGITS 100000000

/* The digits of a number below 10^8, one to a byte and the first in the lowest. Each step halves all
 * parts at once; the multiplications are exact divisions by 100 and by 10 in that range. */
TPROF_INLINE uint64_t spread_digits(uint32_t number)
{
    uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    uint64_t hundreds = fours * 10486 >> 20 & UINT64_C(0x0000007f0000007f);
    uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = pairs * 103 >> 10 & UINT64_C(0x000f000f000f000f);
    return tens | (pairs - 10 * tens) << 8;
}

static char *list_leading_digits(char *at, uint32_t number)
{
    uint64_t digits = spread_digits(number);
    /* Marks each digit that is not 0, and the last; all bytes below the first mark are leading zeros. */
    uint64_t marks = ((digits + LIST_EACH_BYTE(0x7f)) | UINT64_C(1) << 63) & LIST_EACH_BYTE(0x80);
    unsigned zeros = (unsigned)((((marks - 1) & ~marks) >> 7 & LIST_EACH_BYTE(1)) * LIST_EACH_BYTE(1) >> 56);
    tprof_store_word((uint8_t *)at, (digits | LIST_EACH_BYTE('0')) >> 8 * zeros);
    return at + 8 - zeros;
}

char *tprof_list_decimal(char *at, uint64_t number)
{
    if (number < LIST_EIGHT_DIGITS)
        return list_leading_digits(at, (uint32_t)number);
    at = tprof_list_decimal(at, number / LIST_EIGHT_DIGITS);
    tprof_store_word((uint8_t *)at,
                     spread_digits((uint32_t)(number % LIST_EIGHT_DIGITS)) | LIST_EACH_BYTE('0'));
    return at + 8;
}

static char *list_value(char *at, tprof_type type, uint32_t bits)
{
    if (type == TPROF_FLOAT)
        return list_bits(at, bits, 4);
    return type == TPROF_INT ? list_signed(at, bits, UINT32_MAX) : tprof_list_decimal(at, bits);
}

char *tprof_list_event(char *at, const tprof_event *event)
{
    at = end_with(tprof_list_decimal(at, event->time), '\t');
    at = end_with(list_word(at, tprof_kind_word(event->id, event->type)), '\t');
    if (event->id == TPROF_INFO)
        at = list_hex(at, event->text, event->text_size);
    else if (event->id == TPROF_VARIABLE)
        at = list_value(at, event->type, event->bits);
    return end_with(at, '\n');
}

char *tprof_list_zone(char *at, const tprof_zone *zone)
{
    const uint64_t numbers[] = {zone->id, zone->parent, zone->level, zone->start, zone->duration};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        at = end_with(tprof_list_decimal(at, numbers[i]), '\t');
    return end_with(list_hex(at, zone->name, zone->name_size), '\n');
}

char *tprof_list_variable(char *at, const tprof_variable *variable)
{
    at = end_with(tprof_list_decimal(at, variable->time), '\t');
    at = end_with(list_hex(at, variable->name, variable->name_size), '\t');
    at = end_with(list_word(at, tprof_kind_word(TPROF_VARIABLE, variable->type)), '\t');
    return end_with(list_value(at, variable->type, variable->value.bits), '\n');
}
