#include "subject.h"

#include "conformance/generator/v2/generator.h"

#include <stdlib.h>
#include <string.h>

static uint8_t *put_little_endian(uint8_t *at, uint64_t number, size_t size)
{
    for (size_t i = 0; i < size; i++)
        *at++ = (uint8_t)(number >> 8 * i);
    return at;
}

static subject wrap_events(uint8_t choice, const uint8_t *events, size_t size)
{
    enum { ROOM = 128, OPENING_SIZE = 4 + 4 + 8 + 8 + 2 };
    static const uint64_t times[] = {0, 1000, TPROF2_MAX_TIME / 2 - 1000, TPROF2_MAX_TIME - 1000};
    static const tprof2_site sites[] = {
        {{(const uint8_t *)"frame", 5}, {(const uint8_t *)"f.c", 3}, 7}, {.line = 1}, {.line = 0}};
    uint8_t *made = allocate(ROOM + size, 1);
    uint8_t *at = made + tprof2_encode_start(made, ROOM / 4 + 8, &(tprof2_header){0}, tprof2_plain_checksum);
    at += tprof2_encode_sites(at, ROOM / 2, 1, sites, COUNT_OF(sites), tprof2_plain_checksum);
    at = put_little_endian(put_little_endian(at, TPROF2_EVTS, 4), OPENING_SIZE + size, 4);
    put_little_endian(at + 4 + 4, times[choice % COUNT_OF(times)], 8);
    at = (uint8_t *)mempcpy(at + OPENING_SIZE, events, size) + TPROF2_CHECKSUM_SIZE;
    subject file = {exact_copy(made, (size_t)(at - made)), (size_t)(at - made)};
    free(made);
    return file;
}

subject make_file2(const uint8_t *data, size_t size)
{
    if (size > 0 && (data[0] & TPROF_ID_MASK) == TPROF_ID_MASK)
        return make_subject(generate_file2, data, size);
    bool is_file = size == 0 || data[0] == (uint8_t)TPROF2_SIGNATURE[0];
    subject file =
        is_file ? (subject){exact_copy(data, size), size} : wrap_events(data[0], data + 1, size - 1);
    mend_checksums2(file.bytes, file.size);
    return file;
}

static bool next_chunk(reading2 *reading, tprof2_file *file, subject input, size_t step, size_t *shown,
                       tprof2_chunk *chunk)
{
    for (;; *shown = step < input.size - *shown ? *shown + step : input.size) {
        if (file->status != TPROF_OK)
            return false;
        size_t size = *shown - (size_t)file->offset;
        if (tprof2_glance(input.bytes + file->offset, size, chunk) == TPROF_OK && chunk->size < size)
            size = chunk->size; /* or a large file would be copied again for each chunk */
        uint8_t *window = exact_copy(input.bytes + file->offset, size);
        tprof_piece piece = file->offset + size == input.size ? TPROF_LAST_PIECE : TPROF_MORE_FOLLOWS;
        if (tprof2_next_chunk(file, window, size, piece, chunk) == TPROF_OK) {
            reading->windows[reading->window_count++] = window;
            return true;
        }
        free(window);
    }
}

reading2 read_by_reference(const void *bytes, size_t size, size_t step)
{
    enum { LONGEST_PLAIN = 1 << 14 }; /* as the plain checksum is slow under the sanitizers */
    size_t site_capacity = 0, record_capacity = 0;
    size_t most_chunks = size / (TPROF2_CHUNK_HEADER_SIZE + TPROF2_CHECKSUM_SIZE) + 1;
    reading2 reading = {.windows = allocate(most_chunks, sizeof(uint8_t *))};
    file_walk walk = walk_begin(size <= LONGEST_PLAIN ? tprof2_plain_checksum : tprof2_fast_checksum);
    size_t shown = 0;
    for (tprof2_chunk chunk;
         next_chunk(&reading, &walk.file, (subject){(uint8_t *)bytes, size}, step, &shown, &chunk);) {
        walk_enter(&walk, &chunk);
        reading.has_wrong_restating |= walk.restates_wrongly;
        if (chunk.kind == TPROF2_HEAD)
            reading.header = chunk.header;
        for (tprof2_site site; tprof2_next_site(&chunk, &site);)
            APPEND(reading.sites, reading.site_count, site_capacity, site);
        for (tprof2_event event; walk_event(&walk, &event);)
            APPEND(reading.records, reading.record_count, record_capacity, (record2){chunk.thread, event});
    }
    walk_end(&walk);
    reading.file = walk.file;
    return reading;
}

void free_reading(reading2 *reading)
{
    for (size_t i = 0; i < reading->window_count; i++)
        free(reading->windows[i]);
    free(reading->windows);
    free(reading->sites);
    free(reading->records);
}

bool same_text(tprof2_text left, tprof2_text right)
{
    return same_bytes(left.bytes, left.size, right.bytes, right.size);
}

bool same_header(const tprof2_header *left, const tprof2_header *right)
{
    return left->wall_start_ns == right->wall_start_ns &&
           left->monotonic_start_ns == right->monotonic_start_ns && left->process_id == right->process_id &&
           left->zone_cost_ps == right->zone_cost_ps && same_text(left->process_name, right->process_name);
}

bool same_record(const record2 *left, const record2 *right)
{
    const tprof2_event *a = &left->event, *b = &right->event;
    bool has_same_name =
        a->name.site == b->name.site && (a->name.site != 0 || same_text(a->name.text, b->name.text));
    return left->thread == right->thread && a->kind == b->kind && a->time == b->time &&
           (!tprof2_has_name(a->kind) || has_same_name) &&
           (!tprof2_has_number(a->kind) || a->number == b->number) &&
           (a->kind != TPROF2_VALUE || a->type == b->type) &&
           (a->kind != TPROF2_DROPPED || a->reason == b->reason);
}

bool opens_with_events_of(const reading2 *whole, const reading2 *part)
{
    for (size_t i = 0; i < part->record_count; i++)
        if (i == whole->record_count || !same_record(&whole->records[i], &part->records[i]))
            return false;
    return true;
}

bool same_end(const tprof2_file *left, const tprof2_file *right)
{
    return left->status == right->status && left->offset == right->offset &&
           left->is_finished == right->is_finished;
}

bool is_canonical(const reading2 *reading)
{
    return reading->file.status == TPROF_DONE && reading->file.is_finished && !reading->has_wrong_restating;
}
