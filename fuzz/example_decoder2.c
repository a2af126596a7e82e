/* An example of the glue behind candidate2.h, here around our own pull reader. */
#include "fuzz/candidate2.h"

#include <stdlib.h>
#include <tprof/reader2.h>

bool candidate2_decode(const uint8_t *bytes, size_t size, candidate2_receiver *receive, void *context)
{
    /* A site takes 3 bytes at least, and a thread's chunk over 32. */
    size_t most_sites = size / 3 + 1, most_threads = size / 32 + 1;
    tprof2_site *sites = malloc(most_sites * sizeof *sites);
    tprof2_thread *threads = malloc(most_threads * sizeof *threads);
    tprof2_reader reader;
    tprof2_reader_init(&reader, bytes, size, sites, most_sites, threads, most_threads);
    for (tprof2_event event; tprof2_next_event(&reader, &event) == TPROF_OK;) {
        tprof2_site site = tprof2_site_of(&reader, event.name);
        receive(context, &(candidate2_event){.thread = reader.thread,
                                             .id = event.kind,
                                             .time = event.time,
                                             .name = site.name.bytes,
                                             .name_size = site.name.size,
                                             .file = site.file.bytes,
                                             .file_size = site.file.size,
                                             .line = site.line,
                                             .type = event.type,
                                             .number = event.number,
                                             .reason = event.reason});
    }
    free(threads);
    free(sites);
    return reader.file.status == TPROF_DONE;
}
