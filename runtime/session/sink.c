#include "store.h"

#include <tprof/encoder2.h>

#include <errno.h>

/* Even the longest of them fit in a chunk. */
#define SITES_PER_CHUNK 512

/* Version 1 may take a hundred times the bytes, so it is written as it comes once it has this many. */
#define MOST_STAGED ((size_t)4 << 20)

static int write_staged(tprof_sink *sink, size_t size)
{
    sink->staged.size = 0;
    return size > 0 ? tprof_write_output(sink->output, sink->staged.bytes, size) : 0;
}

int tprof_begin_sink(tprof_sink *sink, tprof_output *output, const tprof_sites *sites,
                     const tprof2_header *header, bool is_despiker)
{
    *sink = (tprof_sink){.output = output, .sites = sites, .chunk_count = 1};
    if (is_despiker)
        return (sink->despiker = tprof_os_allocate(sizeof *sink->despiker)) ? 0 : ENOMEM;
    size_t size = tprof2_encode_start(NULL, 0, header, tprof2_fast_checksum);
    if (!tprof_reserve(&sink->staged, size))
        return ENOMEM;
    return write_staged(sink, tprof2_encode_start(sink->staged.bytes, size, header, tprof2_fast_checksum));
}

static int write_new_sites(tprof_sink *sink)
{
    while (sink->sites_written < sink->sites->count) {
        uint32_t left = sink->sites->count - sink->sites_written, first = sink->sites_written + 1;
        uint32_t count = left < SITES_PER_CHUNK ? left : SITES_PER_CHUNK;
        const tprof2_site *sites = &sink->sites->sites[first - 1];
        size_t size = tprof2_encode_sites(NULL, 0, first, sites, count, tprof2_fast_checksum);
        if (!tprof_reserve(&sink->staged, size))
            return ENOMEM;
        int error = write_staged(
            sink, tprof2_encode_sites(sink->staged.bytes, size, first, sites, count, tprof2_fast_checksum));
        if (error)
            return error;
        sink->sites_written += count;
        sink->chunk_count++;
    }
    return 0;
}

int tprof_write_to_sink(tprof_sink *sink, tprof2_text chunks)
{
    int error = sink->despiker || chunks.size == 0 ? 0 : write_new_sites(sink);
    tprof2_chunk chunk;
    for (size_t done = 0; !error && done < chunks.size; done += chunk.size) {
        tprof2_glance(chunks.bytes + done, chunks.size - done, &chunk);
        sink->chunk_count++;
        if (sink->despiker &&
            !tprof_to_despiker(sink->despiker, sink->sites, chunks.bytes + done, chunk.size, &sink->staged))
            error = ENOMEM;
        else if (sink->staged.size >= MOST_STAGED)
            error = write_staged(sink, sink->staged.size);
    }
    if (error || chunks.size == 0)
        return error;
    return sink->despiker ? write_staged(sink, sink->staged.size)
                          : tprof_write_output(sink->output, chunks.bytes, chunks.size);
}

int tprof_end_sink(tprof_sink *sink)
{
    if (sink->despiker)
        return 0;
    return write_staged(sink, tprof2_encode_end(sink->staged.bytes, sink->staged.capacity, sink->chunk_count,
                                                tprof2_fast_checksum));
}

void tprof_free_sink(tprof_sink *sink)
{
    tprof_os_free(sink->despiker, sizeof *sink->despiker);
    tprof_free_buffer(&sink->staged);
}
