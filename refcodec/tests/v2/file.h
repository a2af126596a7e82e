/* Version 2 files spelled out in tests, and what the readers make of them. */
#ifndef TPROF_TESTS_FILE2_H
#define TPROF_TESTS_FILE2_H

#include "refcodec/tests/spell.h"

#define BLANK_HEAD "HEAD 00*5 |"
#define BLANK_HEADER_LINE "header  0 0 0 0|"

/* Site 1 is "a" at f:7, and site 2 is "b". */
#define TWO_SITES "SITE 01 81  01 81 'a' 01 81 'f' 01 87  01 81 'b' 00 00 |"

/* Opens a chunk of thread 0 at depth 0 and time 0, with no thread name. */
#define FIRST_EVENTS "EVTS 00*24 00 00 "

typedef struct file2 {
    uint8_t bytes[16384];
    size_t size;
} file2;

/* The signature, and then chunks parted by "|": each a kind and its spelled body, given a size and a
 * checksum. */
file2 spell_file2(const char *chunks);

/* The listing and how the file ends, as "LINE|LINE|STATUS@OFFSET". The reference reads it whole and a byte at
 * a time, and so does the pull reader; all must agree. */
const char *transcribe_file2(const uint8_t *bytes, size_t size);

#endif
