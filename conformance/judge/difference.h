/* Compares two listings as annex A asks. */
#ifndef CONFORMANCE_JUDGE_DIFFERENCE_H
#define CONFORMANCE_JUDGE_DIFFERENCE_H

#include "conformance/cases/case.h"

typedef struct difference {
    size_t line;                /* from 1; 0 if there is none */
    unsigned field, last_field; /* the first and the last that differ, from 0 */
    bool has_as_many_lines;
    view expected, actual; /* the lines; `bytes` is NULL where that listing has ended */
} difference;

/* `expected` is in the exact form. `ignored` has a bit for each field that is not compared. */
difference compare_listings(view expected, view actual, unsigned ignored);

/* Hex may be in upper case in `actual`. */
bool is_same_field(view expected, view actual);

/* Whether the line could be in no listing of that mode, whatever its values. */
bool is_malformed(adapter_mode mode, view line);

#endif
