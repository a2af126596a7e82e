/* Compares two listings as annex A asks, and says which requirement a difference points to. */
#ifndef CONFORMANCE_RUNNER_DIFFERENCE_H
#define CONFORMANCE_RUNNER_DIFFERENCE_H

#include "case.h"

typedef struct difference {
    size_t line;           /* from 1; 0 if there is none */
    unsigned field;        /* from 0 */
    view expected, actual; /* the lines; `bytes` is NULL where that listing has ended */
} difference;

/* `expected` is in the exact form. Fields before `first_field` are not compared. */
difference compare_listings(view expected, view actual, unsigned first_field);

unsigned fields_in_listing(adapter_mode mode);

/* Whether the line could be in no listing of that mode, whatever its values. */
bool is_malformed(adapter_mode mode, view line);

/* The ID of the requirement that is most likely broken, or NULL if the difference does not tell. */
const char *blame_difference(adapter_mode mode, const difference *found);

#endif
