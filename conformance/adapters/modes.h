/* The adapter's modes, done with libtprof. The reference adapter runs them on its standard input, and
 * the runner takes from them the expected result of each case that it generates. */
#ifndef CONFORMANCE_ADAPTERS_MODES_H
#define CONFORMANCE_ADAPTERS_MODES_H

#include "tools/base/memory.h"

#include <stdio.h>
#include <tprof/format2.h>

#ifdef _WIN32
#define fwrite_unlocked fwrite
#endif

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

/* In write-bounded mode, a writer may leave this many bytes of the capacity unused. */
enum { SPARE_CAPACITY = 1024 };

typedef struct mode_result {
    tprof_status status; /* TPROF_DONE or the fault; TPROF_MISUSE if a listing or offset is malformed */
    uint64_t offset;     /* of a reader's fault, or of the line that write2 refuses */
} mode_result;

/* Prints the result, or what comes before the fault. Exits if memory runs out, which is no rejection. */
mode_result run_mode(adapter_mode mode, const uint8_t *input, size_t size, FILE *out);

/* Those of the modes that have files of their own. */
typedef mode_result mode_function(const uint8_t *input, size_t size, FILE *out);
mode_function write_stream, write_bounded, write_threads, list_file2, write_file2;

static inline void write_listing_line(FILE *out, const char *line, const char *end)
{
    fwrite_unlocked(line, 1, (size_t)(end - line), out);
}

/* In the terms of that mode's version of the format. */
const tprof_description *describe_status_in(adapter_mode mode, tprof_status status);

#endif
