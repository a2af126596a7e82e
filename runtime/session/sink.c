#include "store.h"

/* More than a chunk takes besides its texts, and more than a site does. */
#define FIELDS_ROOM 64

void tprof_begin_capture(tprof_sink *sink, tprof_output *output)
{
    sink->output = output;
    sink->sites_written = sink->despiker.lane_count = 0;
    sink->chunk_count = 1;
    if (!sink->is_despiker)
        output->staged_size =
            tprof2_encode_start(output->staged, TPROF_STAGE_SIZE, &sink->header, tprof2_fast_checksum);
    tprof_write_output(output, NULL, 0);
}

static void stage_new_sites(tprof_sink *sink)
{
    while (sink->sites_written < sink->sites->count) {
        const tprof2_site *sites = &sink->sites->sites[sink->sites_written];
        uint32_t count = 0;
        size_t room = FIELDS_ROOM;
        for (; count < sink->sites->count - sink->sites_written && room < TPROF_STAGE_SIZE / 2; count++)
            room += sites[count].name.size + sites[count].file.size + FIELDS_ROOM;
        uint8_t *chunk = tprof_stage_output(sink->output, room);
        sink->output->staged_size +=
            tprof2_encode_sites(chunk, room, sink->sites_written + 1, sites, count, tprof2_fast_checksum);
        sink->sites_written += count;
        sink->chunk_count++;
    }
}

void tprof_write_to_sink(tprof_sink *sink, tprof2_text chunks)
{
    if (chunks.size == 0 || sink->output->error)
        return;
    if (!sink->is_despiker)
        stage_new_sites(sink);
    tprof2_chunk chunk;
    for (size_t done = 0; done < chunks.size; done += chunk.size, sink->chunk_count++) {
        tprof2_glance(chunks.bytes + done, chunks.size - done, &chunk);
        if (sink->is_despiker)
            tprof_to_despiker(&sink->despiker, sink->sites, (tprof2_text){chunks.bytes + done, chunk.size},
                              sink->output);
    }
    tprof_write_output(sink->output, chunks.bytes, sink->is_despiker ? 0 : chunks.size);
}

void tprof_end_capture(tprof_sink *sink)
{
    uint8_t end[FIELDS_ROOM];
    if (!sink->is_despiker)
        tprof_write_output(sink->output, end,
                           tprof2_encode_end(end, sizeof end, sink->chunk_count, tprof2_fast_checksum));
}
