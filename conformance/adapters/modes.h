/* The adapter's modes, done with libtprof. The reference adapter runs them on its standard input, and
 * the runner takes from them the expected result of each case that it generates. */
#ifndef CONFORMANCE_ADAPTERS_MODES_H
#define CONFORMANCE_ADAPTERS_MODES_H

#include "mode_result.h"

enum { ADAPTER_DONE = 0, ADAPTER_REJECTED = 65, ADAPTER_SKIPPED = 77 };

typedef enum adapter_mode {
    MODE_EVENTS,
    MODE_ZONES,
    MODE_VARS,
    MODE_WRITE,
    MODE_THREADS,
    MODE_SEEK,
    MODE_WRITE_BOUNDED,
    MODE_WRITE_THREADS,
    MODE_EVENTS2,
    MODE_WRITE2,
    MODE_COUNT
} adapter_mode;

extern const char *const mode_names[MODE_COUNT];

/* Returns MODE_COUNT for an unknown name. */
adapter_mode find_mode(const char *name);

/* Prints the result, or what comes before the fault. Aborts if memory runs out, which is no rejection. */
mode_result run_mode(adapter_mode mode, const uint8_t *input, size_t size, FILE *out);

/* In the terms of that mode's version of the format. */
const tprof_description *describe_status_in(adapter_mode mode, tprof_status status);

#endif
