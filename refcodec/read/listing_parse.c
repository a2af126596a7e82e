#include "listing_fields.h"

#include <tprof/listing.h>

static bool parse_kind(field word, tprof_event *event)
{
    for (int id = TPROF_CHECKPOINT; id <= TPROF_VARIABLE; id++) {
        int last_type = id == TPROF_VARIABLE ? TPROF_FLOAT : TPROF_INT;
        for (int type = TPROF_INT; type <= last_type; type++) {
            event->id = (tprof_event_id)id;
            event->type = (tprof_type)type;
            if (is_word(word, tprof_kind_word(event->id, event->type)))
                return true;
        }
    }
    return false;
}

static const char *parse_value(field payload, tprof_event *event)
{
    uint64_t number = 0;
    if (event->type == TPROF_FLOAT) {
        if (!parse_bits(payload, 4, &number))
            return "a float is written as the 8 hex digits of its bits";
    } else if (event->type == TPROF_UINT) {
        if (!parse_decimal(payload, UINT32_MAX, &number))
            return "a uint is a decimal number from 0 to 4294967295";
    } else if (!parse_signed(payload, INT32_MAX, &number)) {
        return "an int is a decimal number from -2147483648 to 2147483647";
    }
    event->bits = (uint32_t)number;
    return NULL;
}

const char *tprof_parse_event(char *line, size_t size, tprof_event *event)
{
    field rest = fields_of_line(line, size);
    *event = (tprof_event){0};
    if (!parse_decimal(take_field(&rest), UINT64_MAX, &event->time))
        return "a line opens with a time, in decimal ticks below 2^64, and a tab";
    if (!parse_kind(take_field(&rest), event))
        return "the kind is one of checkpoint, zone_start, zone_end, info, int, uint and float";
    if (event->id == TPROF_VARIABLE)
        return parse_value(rest, event);
    if (event->id != TPROF_INFO)
        return rest.size == 0 ? NULL : "this kind has no payload";
    event->text = (const uint8_t *)rest.text;
    event->text_size = rest.size / 2;
    return decode_hex(rest) ? NULL : "an info is written as two hex digits for each byte";
}
