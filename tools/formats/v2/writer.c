#include "file.h"

#include <stdlib.h>

/* For a chunk's own fields, and for those of each site. */
enum { FIELDS_ROOM = 128, SITE_ROOM = 3 * (1 + TPROF2_MAX_NUMBER_GROUPS) };

enum { MOST_LONE_SITES = 1 << 17 };

static void save_chunk(file_writer *writer, const void *bytes, size_t size)
{
    writer->save(writer->context, bytes, size);
    writer->chunk_count++;
}

bool writer_start(file_writer *writer, const tprof2_header *header)
{
    size_t room = FIELDS_ROOM + header->process_name.size;
    uint8_t *chunk = allocate(room, 1);
    size_t size = tprof2_encode_start(chunk, room, header, writer->checksum);
    if (size > 0)
        save_chunk(writer, chunk, size);
    free(chunk);
    return size > 0;
}

static void forget_new_sites(file_writer *writer)
{
    while (writer->new_site_count > 0)
        free((void *)writer->new_sites[--writer->new_site_count].name.bytes);
    writer->new_sites_size = 0;
}

static void write_new_sites(file_writer *writer)
{
    if (writer->new_site_count == 0)
        return;
    size_t room = FIELDS_ROOM + writer->new_sites_size;
    uint8_t *chunk = allocate(room, 1);
    uint64_t first = writer->site_count - writer->new_site_count + 1;
    save_chunk(
        writer, chunk,
        tprof2_encode_sites(chunk, room, first, writer->new_sites, writer->new_site_count, writer->checksum));
    free(chunk);
    forget_new_sites(writer);
}

uint64_t writer_site(file_writer *writer, const tprof2_site *site)
{
    if (site->name.size > TPROF2_MAX_TEXT || site->file.size > TPROF2_MAX_TEXT)
        return 0;
    if (FIELDS_ROOM + writer->new_sites_size > TPROF2_CHUNK_EVENTS_SIZE)
        write_new_sites(writer);
    APPEND(writer->new_sites, writer->new_site_count, writer->new_site_capacity, copy_site(site));
    writer->new_sites_size += SITE_ROOM + site->name.size + site->file.size;
    writer->site_count++;
    if (writer->makes_many_chunks && writer->site_count <= MOST_LONE_SITES)
        write_new_sites(writer);
    return writer->site_count;
}

tprof2_encoder *writer_thread(file_writer *writer, uint32_t number)
{
    size_t place = place_of_thread(&writer->threads, number);
    tprof2_encoder *thread = writer->threads.states[place];
    if (thread == NULL) {
        thread = writer->threads.states[place] = allocate(1, sizeof *thread);
        tprof2_encoder_init(thread, number, NULL, 0, NULL, 0);
        thread->time = resume_restating(&writer->threads, place, &thread->restating);
    }
    return thread;
}

void writer_flush(file_writer *writer, tprof2_encoder *thread)
{
    size_t size = tprof2_close_chunk(thread, writer->checksum);
    if (size == 0)
        return;
    write_new_sites(writer);
    save_chunk(writer, thread->buffer, size);
}

void writer_release(file_writer *writer, tprof2_encoder *thread)
{
    writer_flush(writer, thread);
    if (thread->restating.depth > 0)
        return;
    free(thread->buffer);
    rest_thread(&writer->threads, place_of_thread(&writer->threads, thread->thread), thread->time,
                &thread->restating);
}

tprof_status writer_event(file_writer *writer, tprof2_encoder *thread, const tprof2_event *event)
{
    make_room_to_restate(&thread->restating);
    /* The buffer starts small, as a capture may have thousands of short threads. */
    size_t wanted = writer->makes_many_chunks ? 0 : thread->used + event->name.text.size;
    RESERVE(thread->buffer, thread->capacity, FIELDS_ROOM + wanted);
    tprof_status status;
    while ((status = tprof2_encode(thread, event)) == TPROF_FULL) {
        bool is_ample = thread->capacity >= TPROF2_AMPLE_BUFFER;
        if (thread->used == 0 && is_ample)
            abort(); /* the encoder promises that this is enough */
        if (!is_ample && (thread->used == 0 || writer->makes_many_chunks))
            RESERVE(thread->buffer, thread->capacity, thread->capacity + 1);
        writer_flush(writer, thread);
    }
    return status;
}

void writer_finish(file_writer *writer, bool is_whole)
{
    for (size_t i = 0; i < writer->threads.count; i++) {
        tprof2_encoder *thread = writer->threads.states[i];
        if (thread == NULL)
            continue;
        writer_flush(writer, thread);
        free(thread->buffer);
        free(thread->restating.zones);
    }
    uint8_t end[FIELDS_ROOM];
    if (is_whole)
        save_chunk(writer, end, tprof2_encode_end(end, sizeof end, writer->chunk_count, writer->checksum));
    forget_new_sites(writer);
    thread_table_free(&writer->threads);
    free(writer->new_sites);
}
