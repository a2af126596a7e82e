/* The events2 mode. */
#include "conformance/adapters/modes.h"
#include "tools/formats/v2/file.h"

#include <stdlib.h>
#include <tprof/listing2.h>

mode_result list_file2(const uint8_t *input, size_t size, FILE *out)
{
    char *line = allocate(TPROF2_LINE_ROOM + 2 * size, 1);
    /* On the large cases, the plain one would take most of a run's time. */
    file_walk walk = walk_begin(size < 1 << 16 ? tprof2_plain_checksum : tprof2_fast_checksum);
    walk.keeps_sites = true;
    for (tprof2_chunk chunk; walk_bytes(&walk, input, size, &chunk);) {
        if (chunk.kind == TPROF2_HEAD)
            write_listing_line(out, line, tprof2_list_header(line, &chunk.header));
        for (tprof2_event event; walk_event(&walk, &event);) {
            tprof2_site site = walk_site(&walk, event.name);
            write_listing_line(out, line, tprof2_list_event(line, chunk.thread, &event, &site));
        }
    }
    if (walk.file.is_finished)
        fputs(TPROF2_END_LINE, out);
    walk_end(&walk);
    free(line);
    return (mode_result){walk.file.status, walk.file.offset};
}
