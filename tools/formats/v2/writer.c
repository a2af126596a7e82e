#include "writer.h"

#include "restating.h"

#include <stdlib.h>

/* For a chunk's own fields, and for those of each site. */
enum { FIELDS_ROOM = 128, SITE_ROOM = 3 * (1 + TPROF2_MAX_NUMBER_GROUPS) };

static void commit_chunk(file_writer *writer, size_t size)
{
    writer->out->used += size;
    writer->chunk_count++;
}

void writer_start(file_writer *writer, const tprof2_header *header)
{
    size_t room = FIELDS_ROOM + header->process_name.size;
    commit_chunk(writer,
                 tprof2_encode_start(output_reserve(writer->out, room), room, header, tprof2_fast_checksum));
}

static size_t new_sites_room(const file_writer *writer)
{
    return FIELDS_ROOM + SITE_ROOM * writer->new_site_count + writer->new_texts.used;
}

static void write_new_sites(file_writer *writer)
{
    if (writer->new_site_count == 0)
        return;
    const uint8_t *text = (const uint8_t *)output_reserve(&writer->new_texts, 1) - writer->new_texts.used;
    for (tprof2_site *site = writer->new_sites; site < writer->new_sites + writer->new_site_count; site++) {
        site->name.bytes = text;
        site->file.bytes = text + site->name.size;
        text += site->name.size + site->file.size;
    }
    size_t room = new_sites_room(writer);
    commit_chunk(writer,
                 tprof2_encode_sites(output_reserve(writer->out, room), room,
                                     writer->site_count - writer->new_site_count + 1, writer->new_sites,
                                     writer->new_site_count, tprof2_fast_checksum));
    writer->new_site_count = 0;
    writer->new_texts.used = 0;
}

uint64_t writer_site(file_writer *writer, const tprof2_site *site)
{
    if (new_sites_room(writer) > TPROF2_CHUNK_EVENTS_SIZE)
        write_new_sites(writer);
    RESERVE(writer->new_sites, writer->new_site_capacity, writer->new_site_count + 1);
    writer->new_sites[writer->new_site_count++] = *site;
    output_bytes(&writer->new_texts, site->name.bytes, site->name.size);
    output_bytes(&writer->new_texts, site->file.bytes, site->file.size);
    return ++writer->site_count;
}

tprof2_encoder *writer_thread(file_writer *writer, uint32_t number)
{
    tprof2_encoder *thread = allocate(1, sizeof *thread);
    tprof2_encoder_init(thread, number, NULL, 0, NULL, 0);
    RESERVE(writer->threads, writer->thread_capacity, writer->thread_count + 1);
    return writer->threads[writer->thread_count++] = thread;
}

void writer_flush(file_writer *writer, tprof2_encoder *thread)
{
    size_t size = tprof2_close_chunk(thread, tprof2_fast_checksum);
    if (size == 0)
        return;
    write_new_sites(writer);
    memcpy(output_reserve(writer->out, size), thread->buffer, size);
    commit_chunk(writer, size);
}

void writer_event(file_writer *writer, tprof2_encoder *thread, const tprof2_event *event)
{
    make_room_to_restate(&thread->restating);
    /* The buffer starts small, as a capture may have thousands of short threads. */
    RESERVE(thread->buffer, thread->capacity, thread->used + FIELDS_ROOM + event->name.text.size);
    tprof_status status;
    while ((status = tprof2_encode(thread, event)) == TPROF_FULL) {
        if (thread->used > 0)
            writer_flush(writer, thread);
        else
            RESERVE(thread->buffer, thread->capacity, thread->capacity + 1);
    }
    if (status != TPROF_OK)
        die("cannot write an event: %s", tprof2_describe_status(status)->advice);
}

void writer_finish(file_writer *writer, bool is_whole)
{
    for (size_t i = 0; i < writer->thread_count; i++) {
        writer_flush(writer, writer->threads[i]);
        free(writer->threads[i]->buffer);
        free(writer->threads[i]->restating.zones);
        free(writer->threads[i]);
    }
    if (is_whole)
        commit_chunk(writer, tprof2_encode_end(output_reserve(writer->out, FIELDS_ROOM), FIELDS_ROOM,
                                               writer->chunk_count, tprof2_fast_checksum));
    free(writer->threads);
    free(writer->new_sites);
    free(writer->new_texts.buffer);
}
