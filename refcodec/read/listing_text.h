/* Prints the fields of either version's listing. Each function returns the end of what it printed. */
#ifndef TPROF_READ_LISTING_TEXT_H
#define TPROF_READ_LISTING_TEXT_H

#include <tprof/listing.h>

static inline char list_hex_digit(uint8_t nibble)
{
    return (char)(nibble + (nibble < 10 ? '0' : 'a' - 10));
}

/* Compilers vectorize this when `size` is a constant. */
TPROF_INLINE void list_hex_row(char *TPROF_RESTRICT at, const uint8_t *TPROF_RESTRICT bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        at[2 * i] = list_hex_digit(bytes[i] >> 4);
        at[2 * i + 1] = list_hex_digit(bytes[i] & 15);
    }
}

/* The last row overlaps the one before. */
TPROF_INLINE void list_hex_rows(char *at, const uint8_t *bytes, size_t size, size_t row)
{
    for (size_t done = 0; done + row < size; done += row)
        list_hex_row(at + 2 * done, bytes + done, row);
    list_hex_row(at + 2 * (size - row), bytes + size - row, row);
}

static inline char *list_hex(char *at, const uint8_t *bytes, size_t size)
{
    if (size >= 16)
        list_hex_rows(at, bytes, size, 16);
    else if (size >= 8)
        list_hex_rows(at, bytes, size, 8);
    else
        list_hex_row(at, bytes, size);
    return at + 2 * size;
}

static inline char *list_word(char *at, const char *word)
{
    while (*word != '\0')
        *at++ = *word++;
    return at;
}

static inline char *end_with(char *at, char separator)
{
    *at = separator;
    return at + 1;
}

/* The lowest `size` bytes in hex, the highest first. */
static inline char *list_bits(char *at, uint64_t bits, size_t size)
{
    while (size-- > 0) {
        uint8_t byte = (uint8_t)(bits >> (8 * size));
        at = list_hex(at, &byte, 1);
    }
    return at;
}

/* A two's complement number whose bits are those of `mask`. */
static inline char *list_signed(char *at, uint64_t bits, uint64_t mask)
{
    return bits > mask / 2 ? tprof_list_decimal(end_with(at, '-'), (0 - bits) & mask)
                           : tprof_list_decimal(at, bits);
}

#endif
