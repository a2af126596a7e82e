#include "text.h"

#include <string.h>

/* The last `decimals` digits follow a point, but for zeros at their end. */
static tprof_digits write_digits(uint64_t number, unsigned decimals)
{
    for (; decimals > 0 && number % 10 == 0; decimals--)
        number /= 10;
    tprof_digits digits = {""};
    char *at = digits.text + sizeof digits.text - 1;
    for (unsigned count = 0; number > 0 || count <= decimals; count++, number /= 10) {
        if (count == decimals && count > 0)
            *--at = '.';
        *--at = (char)('0' + number % 10);
    }
    memmove(digits.text, at, strlen(at) + 1);
    return digits;
}

tprof_digits tprof_decimal(uint64_t number)
{
    return write_digits(number, 0);
}

tprof_digits tprof_milliseconds(uint64_t ns)
{
    return write_digits(ns / 1000, 3);
}

enum { KNOWN_ERRORS = 128 };
static char error_texts[KNOWN_ERRORS][96];

void tprof_learn_error_texts(void)
{
    for (int error = 1; error < KNOWN_ERRORS; error++)
        if (error_texts[error][0] == '\0')
            TPROF_JOIN_INTO(error_texts[error], strerror(error));
}

const char *tprof_error_text(int error)
{
    return error > 0 && error < KNOWN_ERRORS ? error_texts[error] : "Unknown error";
}

bool tprof_join_list(char *text, size_t size, const char *const *strings)
{
    size_t used = 0;
    for (; *strings; strings++)
        for (const char *at = *strings; *at && used < size; at++)
            text[used++] = *at;
    text[used < size ? used : size - 1] = '\0';
    return used < size;
}

/* A signal's stack may be small, so a long line goes in pieces. */
void tprof_warn_list(const char *const *strings)
{
    char line[512];
    if (tprof_join_list(line, sizeof line, strings))
        tprof_os_print_error(line, strlen(line));
    else
        for (; *strings; strings++)
            tprof_os_print_error(*strings, strlen(*strings));
}
