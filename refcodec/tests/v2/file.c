#include "file.h"

#include <stdio.h>
#include <string.h>

enum { MOST_SITES = 300, MOST_THREADS = 4 };

static void add_u32(file2 *file, uint32_t number)
{
    for (int i = 0; i < 4; i++)
        file->bytes[file->size++] = (uint8_t)(number >> (8 * i));
}

file2 spell_file2(const char *chunks)
{
    file2 file = {TPROF2_SIGNATURE, TPROF2_SIGNATURE_SIZE};
    while (*(chunks += strspn(chunks, " |")) != '\0') {
        static char text[16384];
        size_t length = strcspn(chunks, "|"), start = file.size;
        snprintf(text, sizeof text, "%.*s", (int)length - 4, chunks + 4);
        spelled body = spell(text);
        memcpy(file.bytes + start, chunks, 4);
        file.size += 4;
        add_u32(&file, (uint32_t)body.size);
        memcpy(file.bytes + file.size, body.bytes, body.size);
        file.size += body.size;
        add_u32(&file, tprof2_plain_checksum(file.bytes + start, file.size - start));
        chunks += length;
    }
    return file;
}

typedef struct reading2 {
    char text[1 << 17];
    char *at;
} reading2;

static void conclude(reading2 *lines, const tprof2_file *file)
{
    sprintf(lines->at, "%s%s@%u", file->is_finished ? TPROF2_END_LINE : "",
            tprof2_describe_status(file->status)->name, (unsigned)file->offset);
    for (char *at = lines->text; (at = strpbrk(at, "\t\n")) != NULL;)
        *at = *at == '\t' ? ' ' : '|';
}

static void read_by_reference(reading2 *lines, const uint8_t *bytes, size_t size, size_t arrived)
{
    tprof2_site sites[MOST_SITES];
    tprof2_decoder decoders[MOST_THREADS] = {0};
    size_t site_count = 0;
    tprof2_file file;
    tprof2_file_init(&file, tprof2_plain_checksum);
    lines->at = lines->text;
    while (file.status == TPROF_OK) {
        tprof2_chunk chunk;
        tprof_status status =
            tprof2_next_chunk(&file, bytes + file.offset, arrived - (size_t)file.offset,
                              arrived < size ? TPROF_MORE_FOLLOWS : TPROF_LAST_PIECE, &chunk);
        arrived += status == TPROF_NEED_INPUT;
        if (status != TPROF_OK)
            continue;
        if (chunk.kind == TPROF2_HEAD)
            lines->at = tprof2_list_header(lines->at, &chunk.header);
        while (tprof2_next_site(&chunk, &sites[site_count]))
            site_count++;
        if (chunk.kind != TPROF2_EVTS)
            continue;
        tprof2_decoder *decoder = &decoders[chunk.thread % MOST_THREADS];
        tprof2_enter_chunk(decoder, &chunk);
        for (tprof2_event event; tprof2_decode(decoder, &event) == TPROF_OK;) {
            tprof2_site site = {.name = event.name.text};
            lines->at = tprof2_list_event(lines->at, chunk.thread, &event,
                                          event.name.site == 0 ? &site : &sites[event.name.site - 1]);
        }
        tprof2_leave_chunk(&file, decoder);
    }
    conclude(lines, &file);
}

static void read_by_pulling(reading2 *lines, const uint8_t *bytes, size_t size)
{
    tprof2_site sites[MOST_SITES];
    tprof2_thread threads[MOST_THREADS];
    tprof2_reader reader;
    tprof2_reader_init(&reader, bytes, size, sites, MOST_SITES, threads, MOST_THREADS);
    lines->at = reader.file.chunk_count > 0 ? tprof2_list_header(lines->text, &reader.header) : lines->text;
    for (tprof2_event event; tprof2_next_event(&reader, &event) == TPROF_OK;) {
        tprof2_site site = tprof2_site_of(&reader, event.name);
        lines->at = tprof2_list_event(lines->at, reader.thread, &event, &site);
    }
    conclude(lines, &reader.file);
}

const char *transcribe_file2(const uint8_t *bytes, size_t size)
{
    static reading2 whole, other;
    read_by_reference(&whole, bytes, size, size);
    read_by_reference(&other, bytes, size, 0);
    cr_assert_str_eq(other.text, whole.text);
    read_by_pulling(&other, bytes, size);
    cr_assert_str_eq(other.text, whole.text);
    return whole.text;
}
