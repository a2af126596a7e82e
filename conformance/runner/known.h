/* A known-failures file: on each line a pattern for case names or a requirement's ID, either of which
 * may follow `MODE:`. # opens a comment. */
#ifndef CONFORMANCE_RUNNER_KNOWN_H
#define CONFORMANCE_RUNNER_KNOWN_H

#include "case.h"

typedef struct known_entry {
    char *pattern;
    size_t line;
    const char *requirement; /* the ID that the pattern ends in, or NULL */
    bool is_stale;           /* all the cases it covers were run, and none failed */
} known_entry;

typedef struct known_failures {
    const char *path;
    known_entry *entries;
    size_t count, capacity;
} known_failures;

/* Dies if the file cannot be read, or is not a list of entries. */
known_failures read_known_failures(const char *path);
void free_known_failures(known_failures *known);

bool entry_covers(const known_entry *entry, const test_case *test);

/* The same, if the case were to fail and be blamed on the entry's requirement. */
bool entry_might_cover(const known_entry *entry, const test_case *test);

bool is_known_failure(const known_failures *known, const test_case *test);

#endif
