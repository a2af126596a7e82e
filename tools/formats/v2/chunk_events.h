/* Turns the checked chunks of one version 2 file into a capture's events. */
#ifndef TOOLS_FORMATS_V2_CHUNK_EVENTS_H
#define TOOLS_FORMATS_V2_CHUNK_EVENTS_H

#include "tools/capture/source.h"

#include <tprof/decoder2.h>

/* Zero it, and set `from`. */
typedef struct chunk_reader {
    source *from;

    /* Private. */
    const char *process_name;
    bool has_uneven_gaps;  /* lately */
    name_and_site *labels; /* by the file's site, from 0 */
    size_t site_count, label_capacity;
} chunk_reader;

void take_header(chunk_reader *reader, const tprof2_header *header);
void take_sites(chunk_reader *reader, tprof2_chunk *chunk);

/* Sends the events of the decoder's chunk, or only its spans, as the file's thread of that index. */
void send_chunk(chunk_reader *reader, tprof2_decoder *decoder, uint32_t index, uint32_t number,
                bool only_spans);

void chunk_reader_free(chunk_reader *reader);

#endif
