/* One capture, of either version, on its way to an output. Those that return an int give 0 or an errno value.
 */
#ifndef TPROF_SINK_H
#define TPROF_SINK_H

#include "despiker.h"
#include "output.h"

TPROF_BEGIN_HIDDEN

typedef struct tprof_sink {
    tprof_output *output;
    const tprof_sites *sites;
    tprof_despiker *despiker; /* NULL for version 2 */
    uint32_t sites_written;
    uint64_t chunk_count;
    tprof_buffer staged;
} tprof_sink;

/* Free it even if this fails. */
int tprof_begin_sink(tprof_sink *sink, tprof_output *output, const tprof_sites *sites,
                     const tprof2_header *header, bool is_despiker);

/* Takes whole EVTS chunks. */
int tprof_write_to_sink(tprof_sink *sink, tprof2_text chunks);

/* Shows that the capture is whole. */
int tprof_end_sink(tprof_sink *sink);

void tprof_free_sink(tprof_sink *sink);

TPROF_END_HIDDEN

#endif
