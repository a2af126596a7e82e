#include "shrink.h"

#include <tprof/decoder.h>
#include <tprof/framing.h>

#include <stdlib.h>

/* With its LF; 0 in any mode but seek. */
static size_t offsets_line_size(adapter_mode mode, view input)
{
    return mode == MODE_SEEK ? take_until(&input, '\n').size + 1 : 0;
}

/* The chunk whose header starts at `start`, as far as the input holds it. */
static part chunk_at(view input, size_t start)
{
    if (input.size - start < TPROF_CHUNK_HEADER_SIZE)
        return (part){start, input.size};
    tprof_chunk_header header;
    tprof_read_chunk_header(input.bytes + start, TPROF_CHUNK_HEADER_SIZE, &header);
    uint64_t end = (uint64_t)start + TPROF_CHUNK_HEADER_SIZE + header.body_size;
    return (part){start, end < input.size ? (size_t)end : input.size};
}

static void list_stream_parts(view input, part range, part_kind kind, part_list *list)
{
    tprof_decoder decoder;
    tprof_decoder_init(&decoder);
    tprof_decoder_feed(&decoder, input.bytes + range.start, range.end - range.start, TPROF_LAST_PIECE);
    bool awaits_name = false;
    for (tprof_event event; tprof_decode(&decoder, &event) == TPROF_OK;) {
        size_t start = range.start + (size_t)event.offset;
        if (kind == PART_NAMED && awaits_name && tprof_is_name(&event))
            list->parts[list->count - 1].end += event.size;
        else if (kind == PART_NAMED || kind == PART_EVENT)
            add_part(list, start, start + event.size);
        awaits_name = tprof_takes_name(event.id);
    }
    if (kind == PART_AFTER_FAULT)
        add_byte_parts(list, range.start + (size_t)decoder.offset, range.end);
}

static void list_requests(adapter_mode mode, view input, part_list *list)
{
    for (view rest = input_body(mode, input); rest.size > 0;) {
        size_t start = input.size - rest.size;
        view line = take_line(&rest);
        if (list->count > 0 && memmem(line.bytes, line.size, "info", 4) != NULL)
            list->parts[list->count - 1].end = input.size - rest.size;
        else if (mode != MODE_WRITE2 || (start > 0 && rest.size > 0)) /* its header and end must stay */
            add_part(list, start, input.size - rest.size);
    }
}

static void list_chunk_parts(view input, part_kind kind, part_list *list)
{
    for (part chunk = {0}; chunk.end < input.size;) {
        chunk = chunk_at(input, chunk.end);
        part body = {chunk.start + TPROF_CHUNK_HEADER_SIZE, chunk.end};
        if (kind == PART_OUTER)
            add_part(list, chunk.start, chunk.end);
        else if (body.start < body.end)
            list_stream_parts(input, body, kind, list);
    }
}

void list_parts(adapter_mode mode, view input, part_kind kind, part_list *list)
{
    list->count = 0;
    size_t line_size = offsets_line_size(mode, input);
    if (mode == MODE_THREADS) {
        list_chunk_parts(input, kind, list);
    } else if (mode == MODE_EVENTS2) {
        list_file2_parts(input, kind, list);
    } else if (is_in(mode, IN_WRITERS)) {
        if (kind == PART_EVENT)
            list_requests(mode, input, list);
    } else if (kind != PART_OUTER) {
        list_stream_parts(input, (part){line_size, input.size}, kind, list);
    } else {
        for (view rest = {input.bytes, line_size}; rest.size > 0;) {
            size_t start = line_size - rest.size;
            take_until(&rest, '\t');
            add_part(list, start, line_size - rest.size);
        }
    }
}

/* Where the byte at `offset` lies after the edits. */
static size_t moved(size_t offset, const splice *edits, size_t count)
{
    size_t result = offset;
    for (size_t i = 0; i < count && edits[i].start < offset; i++) {
        size_t lost = edits[i].size - edits[i].replacement.size;
        result -= offset - edits[i].start < lost ? offset - edits[i].start : lost;
    }
    return result;
}

/* Prints the offsets that the edits keep, each following the byte that it pointed at. */
static void rewrite_offsets(view line, const splice *edits, size_t count, output *into)
{
    size_t stream_start = moved(line.size, edits, count);
    for (view rest = line; rest.size > 0;) {
        size_t place = line.size - rest.size;
        size_t offset = strtoul((const char *)take_until(&rest, '\t').bytes, NULL, 10);
        if (moved(place + 1, edits, count) > moved(place, edits, count))
            output_format(into, "%s%zu", into->used > 0 ? "\t" : "",
                          moved(line.size + offset, edits, count) - stream_start);
    }
    output_text(into, "\n");
}

static void mend_byte_count(view input, const splice *edits, size_t count, output *into)
{
    part chunk = {0};
    while (chunk.end <= edits[0].start)
        chunk = chunk_at(input, chunk.end);
    if (edits[0].start < chunk.start + TPROF_CHUNK_HEADER_SIZE)
        return;
    tprof_chunk_header header;
    tprof_read_chunk_header(input.bytes + chunk.start, TPROF_CHUNK_HEADER_SIZE, &header);
    size_t lost = chunk.end - moved(chunk.end, edits, count);
    tprof_write_chunk_header((uint8_t *)into->buffer + chunk.start, header.thread,
                             (uint32_t)(header.body_size - lost));
}

void apply_splices(adapter_mode mode, view input, const splice *edits, size_t count, output *into)
{
    size_t copied = offsets_line_size(mode, input);
    into->used = 0;
    if (copied > 0)
        rewrite_offsets((view){input.bytes, copied}, edits, count, into);
    for (size_t i = 0; i < count && edits[i].start >= copied; i++) {
        output_bytes(into, input.bytes + copied, edits[i].start - copied);
        output_bytes(into, edits[i].replacement.bytes, edits[i].replacement.size);
        copied = edits[i].start + edits[i].size;
    }
    output_bytes(into, input.bytes + copied, input.size - copied);
    if (mode == MODE_THREADS && count > 0)
        mend_byte_count(input, edits, count, into);
    if (mode == MODE_EVENTS2 && count > 0)
        mend_file2(input, edits, (uint8_t *)into->buffer);
}

uint64_t time_before(view requests, size_t offset)
{
    if (offset == 0)
        return 0;
    const uint8_t *line_end = memrchr(requests.bytes, '\n', offset - 1);
    return strtoull((const char *)(line_end != NULL ? line_end + 1 : requests.bytes), NULL, 10);
}

void shift_requests(view requests, part removed, uint64_t ticks, output *into)
{
    into->used = 0;
    output_bytes(into, requests.bytes, removed.start);
    for (view rest = view_from(requests, removed.end); rest.size > 0;) {
        output_decimal(into, strtoull((const char *)take_until(&rest, '\t').bytes, NULL, 10) - ticks);
        view fields = take_line(&rest);
        output_text(into, "\t");
        output_bytes(into, fields.bytes, fields.size);
        output_text(into, "\n");
    }
}
