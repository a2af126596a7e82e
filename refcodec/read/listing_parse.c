#include <tprof/listing.h>

typedef struct field {
    char *text;
    size_t size;
} field;

/* Takes the text before the next tab off the front of `rest`. */
static field take_field(field *rest)
{
    field taken = {rest->text, 0};
    while (taken.size < rest->size && taken.text[taken.size] != '\t')
        taken.size++;
    size_t used = taken.size + (taken.size < rest->size);
    rest->text += used;
    rest->size -= used;
    return taken;
}

/* Inlined, so that the limits are divided when compiling. */
TPROF_INLINE bool parse_decimal(field digits, uint64_t most, uint64_t *number)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < digits.size; i++) {
        unsigned digit = (unsigned)(digits.text[i] - '0');
        if (digit > 9 || (sum >= most / 10 && (sum > most / 10 || digit > most % 10)))
            return false;
        sum = sum * 10 + digit;
    }
    *number = sum;
    return digits.size > 0;
}

/* No branch depends on whether a digit is a letter, as none could be predicted. */
static unsigned hex_digit(char character, unsigned *is_wrong)
{
    unsigned code = (unsigned char)character;
    *is_wrong |= (unsigned)(code - '0' > 9) & (unsigned)((code | 0x20) - 'a' > 5);
    return (code & 15) + 9 * (code >> 6);
}

static bool decode_hex(field hex)
{
    unsigned is_wrong = hex.size % 2;
    for (size_t i = 0; i < hex.size / 2; i++)
        ((uint8_t *)hex.text)[i] =
            (uint8_t)(hex_digit(hex.text[2 * i], &is_wrong) << 4 | hex_digit(hex.text[2 * i + 1], &is_wrong));
    return !is_wrong;
}

static bool is_word(field text, const char *word)
{
    for (size_t i = 0; i < text.size; i++)
        if (word[i] == '\0' || word[i] != text.text[i])
            return false;
    return word[text.size] == '\0';
}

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
        if (payload.size != 8 || !decode_hex(payload))
            return "a float is written as the 8 hex digits of its bits";
        for (size_t i = 0; i < 4; i++)
            number = number << 8 | (uint8_t)payload.text[i];
    } else if (event->type == TPROF_UINT) {
        if (!parse_decimal(payload, UINT32_MAX, &number))
            return "a uint is a decimal number from 0 to 4294967295";
    } else {
        bool negative = payload.size > 0 && payload.text[0] == '-';
        field digits = {payload.text + negative, payload.size - negative};
        if (!parse_decimal(digits, (uint64_t)INT32_MAX + negative, &number))
            return "an int is a decimal number from -2147483648 to 2147483647";
        number = negative ? 0 - number : number;
    }
    event->bits = (uint32_t)number;
    return NULL;
}

const char *tprof_parse_event(char *line, size_t size, tprof_event *event)
{
    size -= size > 0 && line[size - 1] == '\n';
    size -= size > 0 && line[size - 1] == '\r';
    field rest = {line, size};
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
