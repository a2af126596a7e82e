#include <tprof/listing.h>

const char *tprof_kind_word(tprof_event_id id, tprof_type type)
{
    static const char *const by_id[] = {"checkpoint", "zone_start", "zone_end", "info"};
    static const char *const by_type[] = {"int", "uint", "float"};
    return id == TPROF_VARIABLE ? by_type[type - TPROF_INT] : by_id[id];
}

char *tprof_list_decimal(char *at, uint64_t number)
{
    size_t digits = 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        digits++;
    for (size_t i = digits; i > 0; i--, number /= 10)
        at[i - 1] = (char)('0' + number % 10);
    return at + digits;
}

static char *list_hex(char *at, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < size; i++) {
        *at++ = digits[bytes[i] >> 4];
        *at++ = digits[bytes[i] & 15];
    }
    return at;
}

static char *list_word(char *at, const char *word)
{
    while (*word != '\0')
        *at++ = *word++;
    return at;
}

static char *list_value(char *at, tprof_type type, uint32_t bits)
{
    if (type == TPROF_FLOAT) {
        const uint8_t bytes[] = {(uint8_t)(bits >> 24), (uint8_t)(bits >> 16), (uint8_t)(bits >> 8),
                                 (uint8_t)bits};
        return list_hex(at, bytes, sizeof bytes);
    }
    if (type == TPROF_INT && bits > INT32_MAX) {
        *at++ = '-';
        bits = 0 - bits;
    }
    return tprof_list_decimal(at, bits);
}

static char *end_with(char *at, char separator)
{
    *at = separator;
    return at + 1;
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
