#include "writer.h"

#include <stdlib.h>

/* Each function that makes a whole chunk is asked for its size, and then given just that. */
#define SAVE_CHUNK(writer, encode, ...)                                                                      \
    do {                                                                                                     \
        size_t size = encode(NULL, 0, __VA_ARGS__, tprof2_fast_checksum);                                    \
        uint8_t *bytes = allocate(size, 1);                                                                  \
        REQUIRE(encode(bytes, size, __VA_ARGS__, tprof2_fast_checksum) == size);                             \
        save_chunk(writer, bytes, size);                                                                     \
        free(bytes);                                                                                         \
    } while (0)

static void save_chunk(writer2 *writer, const uint8_t *bytes, size_t size)
{
    if (size > 0) {
        output_bytes(&writer->file, bytes, size);
        writer->chunk_count++;
    }
}

static void close_chunk(writer2 *writer)
{
    if (writer->current != NULL)
        save_chunk(writer, writer->current->buffer,
                   tprof2_close_chunk(writer->current, tprof2_fast_checksum));
}

writer2 start_writing(const reading2 *plan, size_t most_threads, size_t first_capacity)
{
    writer2 writer = {.first_capacity = first_capacity,
                      .encoders = allocate(most_threads + 1, sizeof(tprof2_encoder))};
    SAVE_CHUNK(&writer, tprof2_encode_start, &plan->header);
    SAVE_CHUNK(&writer, tprof2_encode_sites, 1, plan->sites, plan->site_count);
    return writer;
}

/* Another thread's chunk is closed first, which keeps the events in the order of the requests. */
static tprof2_encoder *switch_to(writer2 *writer, uint32_t thread)
{
    if (writer->current != NULL && writer->current->thread == thread)
        return writer->current;
    close_chunk(writer);
    for (size_t i = 0; i < writer->thread_count; i++)
        if (writer->encoders[i].thread == thread)
            return writer->current = &writer->encoders[i];
    writer->current = &writer->encoders[writer->thread_count++];
    tprof2_encoder_init(writer->current, thread, allocate(writer->first_capacity, 1), writer->first_capacity,
                        NULL, 0);
    return writer->current;
}

tprof_status write_record(writer2 *writer, const record2 *record)
{
    tprof2_encoder *encoder = switch_to(writer, record->thread);
    tprof2_restating *open = &encoder->restating;
    for (;;) {
        tprof2_encoder before = *encoder;
        tprof_status status = tprof2_encode(encoder, &record->event);
        REQUIRE(status == TPROF_OK || (encoder->used == before.used && encoder->time == before.time &&
                                       open->depth == before.restating.depth));
        if (status == TPROF_FULL && encoder->used > 0) {
            close_chunk(writer);
        } else if (status == TPROF_FULL) {
            REQUIRE(encoder->capacity < TPROF2_AMPLE_BUFFER);
            encoder->capacity += encoder->capacity / 2 + 1;
            encoder->buffer = realloc(encoder->buffer, encoder->capacity);
        } else if (status == TPROF_TOO_DEEP) {
            REQUIRE(open->capacity < TPROF2_MAX_RESTATED);
            make_room_to_restate(open);
        } else {
            return status;
        }
    }
}

void finish_writing(writer2 *writer, const reading2 *plan)
{
    close_chunk(writer);
    SAVE_CHUNK(writer, tprof2_encode_end, writer->chunk_count);
    reading2 written = read_by_reference(writer->file.buffer, writer->file.used, SIZE_MAX);
    REQUIRE(is_canonical(&written) && same_header(&written.header, &plan->header));
    REQUIRE(written.record_count == plan->record_count && opens_with_events_of(&written, plan));
    REQUIRE(written.site_count == plan->site_count);
    for (size_t i = 0; i < plan->site_count; i++) {
        const tprof2_site *got = &written.sites[i], *asked = &plan->sites[i];
        REQUIRE(same_text(got->name, asked->name) && same_text(got->file, asked->file) &&
                got->line == asked->line);
    }
    free_reading(&written);
    for (size_t i = 0; i < writer->thread_count; i++) {
        free(writer->encoders[i].buffer);
        free(writer->encoders[i].restating.zones);
    }
    free(writer->encoders);
    free(writer->file.buffer);
}
