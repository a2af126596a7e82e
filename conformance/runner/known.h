/* Reads a known-failures file, whose form the manual gives. */
#ifndef CONFORMANCE_RUNNER_KNOWN_H
#define CONFORMANCE_RUNNER_KNOWN_H

#include "conformance/cases/case.h"

/* A line gives one for each combination of the words in its braces. */
typedef struct known_entry {
    char *pattern;
    size_t line;
    const char *staleness; /* what the run found wrong with it, or NULL */
} known_entry;

typedef struct known_failures {
    const char *path;
    uint64_t seed;  /* of the seeded cases that it names */
    unsigned modes; /* a bit for each that the adapter had, and is held to */
    known_entry *entries;
    size_t count, capacity;
} known_failures;

/* Adds to `known`. Dies if the file at its path cannot be read, or is not a list of entries. */
void read_known_failures(known_failures *known);
void free_known_failures(known_failures *known);

bool entry_covers(const known_entry *entry, const test_case *test);

#endif
