/* Chrome's microseconds, read from their digits: a double has too few for a time since 1970. */
#ifndef TOOLS_FORMATS_CHROME_TIME_H
#define TOOLS_FORMATS_CHROME_TIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct chrome_time {
    enum { TIME_MISSING, TIME_GIVEN, TIME_TOO_LARGE } state;
    int64_t ns;          /* rounded down; within MAX_TIME_NS of 0 */
    uint32_t billionths; /* of a nanosecond, on top */
} chrome_time;

/* Text that is no decimal number gives TIME_MISSING. */
chrome_time chrome_time_parse(const char *text, size_t size);

/* `duration` is not negative. Adding before rounding keeps an end level with the start that follows it. */
chrome_time chrome_time_add(chrome_time start, chrome_time duration);

/* To the nearest nanosecond. */
int64_t chrome_time_round(chrome_time time);

#endif
