/* Writes a version 2 file: keeps each thread's chunk until it is full, and puts sites before their use.
 *
 *     file_writer writer = {.out = out};
 *     writer_start(&writer, &header);
 *     ... writer_site and writer_event, in any order ...
 *     writer_finish(&writer, true);
 */
#ifndef TOOLS_FORMATS_V2_WRITER_H
#define TOOLS_FORMATS_V2_WRITER_H

#include "tools/base/output.h"

#include <tprof/encoder2.h>

typedef struct file_writer {
    output *out;
    uint64_t chunk_count; /* 0 until writer_start */
    uint64_t site_count;

    /* Private. */
    tprof2_site *new_sites; /* not yet written; their texts are in `new_texts`, in order */
    size_t new_site_count, new_site_capacity;
    output new_texts;
    tprof2_encoder **threads;
    size_t thread_count, thread_capacity;
} file_writer;

/* No text may be longer than TPROF2_MAX_TEXT. */
void writer_start(file_writer *writer, const tprof2_header *header);

/* Copies the site, and returns its number. */
uint64_t writer_site(file_writer *writer, const tprof2_site *site);

/* Begins a thread, which lasts until writer_finish. */
tprof2_encoder *writer_thread(file_writer *writer, uint32_t number);

/* The event must not be a bad request. */
void writer_event(file_writer *writer, tprof2_encoder *thread, const tprof2_event *event);

/* Writes the thread's events so far. */
void writer_flush(file_writer *writer, tprof2_encoder *thread);

/* Writes the rest and, if `is_whole`, the end chunk. Frees what the writer holds. */
void writer_finish(file_writer *writer, bool is_whole);

#endif
