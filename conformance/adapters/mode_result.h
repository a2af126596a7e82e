/* What every mode of the reference adapter shares. */
#ifndef CONFORMANCE_ADAPTERS_MODE_RESULT_H
#define CONFORMANCE_ADAPTERS_MODE_RESULT_H

#include <stdio.h>
#include <stdlib.h>
#include <tprof/status.h>

#ifdef _WIN32
#define fwrite_unlocked fwrite
#endif

/* In write-bounded mode, a writer may leave this many bytes of the capacity unused. */
enum { SPARE_CAPACITY = 1024 };

typedef struct mode_result {
    tprof_status status; /* TPROF_DONE or the fault; TPROF_MISUSE if a listing or offset is malformed */
    uint64_t offset;     /* of a reader's fault */
} mode_result;

/* Running out of memory must not pass for a rejection. */
static inline void *must_have(void *memory)
{
    if (memory == NULL) {
        perror("tprof-adapter");
        abort();
    }
    return memory;
}

/* Zeroed. */
static inline void *must_allocate(size_t count, size_t size)
{
    return must_have(calloc(count, size));
}

#endif
