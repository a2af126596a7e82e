/* Times as people write them. All are nanoseconds inside. */
#ifndef TOOLS_BASE_UNITS_H
#define TOOLS_BASE_UNITS_H

#include <stdbool.h>
#include <stdint.h>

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
