#include "prof_file.h"

#include "bench/measure.h"
#include "tools/base/memory.h"
#include "tools/base/names.h"
#include "tools/formats/common/common.h"

#include <stdlib.h>
#include <tprof/zones.h>

#define SIGNATURE "ysaE"

enum { VERSION = 0x02010000, CYCLES_PER_TICK = 300, BLOCK_KIND = 1, BLOCK_SIZE = 21, DESCRIPTOR_SIZE = 18 };

static void add_thread(output *out, name_table *names, const workload *stream, size_t part)
{
    output_number(out, part + 1, 8);
    output_number(out, 0, 2); /* no name */
    output_number(out, 0, 4); /* no context switches */
    output blocks = {0};
    size_t deepest = stream->only_deepens ? (size_t)stream->zone_count : TPROF_REQUIRED_DEPTH;
    tprof_open_zone *stack = allocate(deepest, sizeof *stack);
    tprof_zone_reader reader;
    tprof_zone_reader_init(&reader, stack, NULL, deepest);
    size_t offset = stream->part_offsets[part];
    tprof_decoder_feed(&reader.events.decoder, stream->bytes + offset,
                       stream->part_offsets[part + 1] - offset, TPROF_LAST_PIECE);
    for (tprof_zone zone; tprof_next_zone(&reader, &zone) == TPROF_OK;) {
        output_number(&blocks, BLOCK_SIZE, 2);
        output_number(&blocks, zone.start * CYCLES_PER_TICK, 8);
        output_number(&blocks, (zone.start + zone.duration) * CYCLES_PER_TICK, 8);
        output_number(&blocks, name_id_unpadded(names, zone.name, (uint32_t)zone.name_size), 4);
        output_number(&blocks, 0, 1);
    }
    output_number(out, blocks.used / (2 + BLOCK_SIZE), 4);
    output_bytes(out, blocks.buffer, blocks.used);
    free(blocks.buffer);
    free(stack);
}

static void add_descriptor(output *out, uint32_t id, name_text name)
{
    output_number(out, DESCRIPTOR_SIZE + name.size, 2);
    output_number(out, id, 4);
    output_number(out, 0, 8); /* line and colour */
    output_number(out, BLOCK_KIND, 1);
    output_number(out, 1, 1); /* enabled */
    output_number(out, name.size + 1, 2);
    output_bytes(out, name.bytes, name.size);
    output_number(out, 0, 2); /* the name's end, and no source file */
}

static void add_header(output *out, const workload *stream, size_t descriptor_count, size_t descriptor_bytes)
{
    output_text(out, SIGNATURE);
    output_number(out, VERSION, 4);
    output_number(out, 1, 8); /* the process */
    output_number(out, UINT64_C(1000000000) / TPROF_NS_PER_TICK * CYCLES_PER_TICK, 8);
    output_number(out, 0, 8);
    output_number(out, stream->last_time * CYCLES_PER_TICK, 8);
    output_number(out, stream->zone_count * BLOCK_SIZE, 8);
    output_number(out, descriptor_bytes, 8);
    output_number(out, stream->zone_count, 4);
    output_number(out, descriptor_count, 4);
    output_number(out, stream->part_count, 4);
    output_number(out, 0, 4); /* no bookmarks */
}

static void write_section(FILE *file, output *section)
{
    bench_require(fwrite(section->buffer, section->used, 1, file) == 1, "cannot write the .prof file");
    free(section->buffer);
}

void write_prof_file(FILE *file, const workload *stream)
{
    name_table names = {0};
    output header = {0}, descriptors = {0}, threads = {0};
    for (size_t part = 0; part < stream->part_count; part++)
        add_thread(&threads, &names, stream, part);
    output_text(&threads, SIGNATURE);
    for (uint32_t id = 0; id < names.count; id++)
        add_descriptor(&descriptors, id, name_of(&names, id));
    add_header(&header, stream, names.count, descriptors.used);
    write_section(file, &header);
    write_section(file, &descriptors);
    write_section(file, &threads);
    name_table_free(&names);
}
