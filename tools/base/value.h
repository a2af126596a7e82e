/* Numbers as people read and write them: the values of variables, and times. */
#ifndef TOOLS_BASE_VALUE_H
#define TOOLS_BASE_VALUE_H

#include <tprof/format.h>

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* value.c: a variable's value. Foreign formats have wider ones than a stream can hold. */

/* The first three are numbered as tprof_type is. */
typedef enum value_type { VALUE_INT = TPROF_INT, VALUE_UINT, VALUE_FLOAT, VALUE_DOUBLE } value_type;

typedef union value {
    int64_t as_int;
    uint64_t as_uint;
    uint32_t float_bits; /* kept as bits, so that every NaN survives */
    double as_double;
} value;

typedef struct value_text {
    char text[32];
    bool is_finite; /* otherwise the text is "inf", "-inf" or "nan", which JSON has no number for */
} value_text;

static inline value value_from_bits(tprof_type type, uint32_t bits)
{
    if (type == TPROF_FLOAT)
        return (value){.float_bits = bits};
    return type == TPROF_INT ? (value){.as_int = (int32_t)bits} : (value){.as_uint = bits};
}

/* The nearest that a stream can hold. False if that is another number. */
bool value_to_bits(value_type type, value number, tprof_type *narrow_type, uint32_t *bits);

static inline double value_as_double(value_type type, value number)
{
    if (type == VALUE_FLOAT) {
        float real;
        memcpy(&real, &number.float_bits, sizeof real);
        return real;
    }
    if (type == VALUE_DOUBLE)
        return number.as_double;
    return type == VALUE_INT ? (double)number.as_int : (double)number.as_uint;
}

/* In decimal, with enough digits to read back exactly. */
value_text format_value(value_type type, value number);

const char *value_type_word(value_type type);

/* units.c: times as people write them. All are nanoseconds inside. */

typedef struct time_text {
    char text[40];
} time_text;

/* Exact, such as "1.2345 ms". parse_time reads it back. */
time_text format_time(uint64_t ns);

/* Rounded to two decimals, such as "1.23 ms". */
time_text format_duration(uint64_t ns);

/* The same, where `at` has the room of a time_text. They return the end. */
char *print_time(char *at, uint64_t ns);
char *print_duration(char *at, uint64_t ns);

#define TIME_SYNTAX "a number with ns, us, ms, s, min, h or ticks"

/* Takes TIME_SYNTAX, or 0 alone. */
bool parse_time(const char *text, uint64_t *ns);

#endif
