/* Takes a line of either version's listing apart. */
#ifndef TPROF_READ_LISTING_FIELDS_H
#define TPROF_READ_LISTING_FIELDS_H

#include <tprof/format.h>

typedef struct field {
    char *text;
    size_t size;
} field;

/* Takes the text before the next tab off the front of `rest`. */
static inline field take_field(field *rest)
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
static inline unsigned hex_digit(char character, unsigned *is_wrong)
{
    unsigned code = (unsigned char)character;
    *is_wrong |= (unsigned)(code - '0' > 9) & (unsigned)((code | 0x20) - 'a' > 5);
    return (code & 15) + 9 * (code >> 6);
}

static inline bool decode_hex(field hex)
{
    unsigned is_wrong = hex.size % 2;
    for (size_t i = 0; i < hex.size / 2; i++)
        ((uint8_t *)hex.text)[i] =
            (uint8_t)(hex_digit(hex.text[2 * i], &is_wrong) << 4 | hex_digit(hex.text[2 * i + 1], &is_wrong));
    return !is_wrong;
}

static inline bool is_word(field text, const char *word)
{
    for (size_t i = 0; i < text.size; i++)
        if (word[i] == '\0' || word[i] != text.text[i])
            return false;
    return word[text.size] == '\0';
}

static inline field fields_of_line(char *line, size_t size)
{
    size -= size > 0 && line[size - 1] == '\n';
    size -= size > 0 && line[size - 1] == '\r';
    return (field){line, size};
}

/* From -most - 1 to most, as two's complement. */
TPROF_INLINE bool parse_signed(field text, uint64_t most, uint64_t *number)
{
    bool is_negative = text.size > 0 && text.text[0] == '-';
    field digits = {text.text + is_negative, text.size - is_negative};
    if (!parse_decimal(digits, most + is_negative, number))
        return false;
    *number = is_negative ? 0 - *number : *number;
    return true;
}

/* `size` bytes in hex, the highest first. */
static inline bool parse_bits(field hex, size_t size, uint64_t *number)
{
    if (hex.size != 2 * size || !decode_hex(hex))
        return false;
    *number = 0;
    for (size_t i = 0; i < size; i++)
        *number = *number << 8 | (uint8_t)hex.text[i];
    return true;
}

#endif
