/* Inputs spelled out in tests, and checks of what comes of them. */
#ifndef TPROF_TESTS_SPELL_H
#define TPROF_TESTS_SPELL_H

#include <criterion/criterion.h>
#include <tprof/tprof.h>

#define FOR_EACH(type, item, array)                                                                          \
    for (const type *(item) = (array); (item) < (array) + sizeof(array) / sizeof *(array); (item)++)

/* Readers take a faster way while this much input is left. These Infos name nothing and take no time. */
#define PADDING " 03 ff 70*255 03 ff 70*255 03 ff 70*255"

typedef struct spelled {
    uint8_t bytes[4096];
    size_t size;
} spelled;

/* Words are hex bytes, `80*7` for a run of one byte, and 'text' in single quotes. */
spelled spell(const char *text);

/* A listing that a test collects, with spaces for tabs and "|" for line ends. */
typedef struct transcript {
    char text[8192];
    size_t size;
} transcript;

/* Print a line at the first, and pass its end to the second. */
char *transcript_end(transcript *lines);
void transcript_add(transcript *lines, const char *end);

void expect_status(tprof_status got, tprof_status expected, const char *about);
void expect_bytes(const uint8_t *bytes, size_t size, const char *spelling);

#endif
