/* Walks a raw stream or the framing piece by piece, feeding each piece to its thread's reader.
 *
 *     for (tprof_named_reader *events; (events = native_next(&native)) != NULL;)
 *         ... read `events`, or its decoder, until it returns other than TPROF_OK ...
 */
#ifndef TOOLS_FORMATS_V1_NATIVE_READER_H
#define TOOLS_FORMATS_V1_NATIVE_READER_H

#include "tools/base/input.h"

#include <tprof/decoder.h>
#include <tprof/framing.h>

typedef struct native_reader {
    input *in;
    bool is_framed;

    /* Of the latest piece. */
    unsigned thread;
    bool opens_chunk;

    /* How the input ended, and where. */
    tprof_status status;
    uint64_t offset;

    /* NULL for a thread not met. All have been stopped once native_next has returned NULL. */
    tprof_named_reader *threads[TPROF_MAX_THREADS];

    /* Private. */
    bool has_raw_piece;
    tprof_framing framing;
} native_reader;

/* A raw stream's input may stand at any checkpoint. */
void native_open(native_reader *native, input *in, bool is_framed);
tprof_named_reader *native_next(native_reader *native);
void native_close(native_reader *native);

/* Says on standard error why the file ended badly, if it did. Returns the exit status for a command
 * that reads past a zero tail. */
int report_native_end(const char *file, tprof_status status, uint64_t offset);

#endif
