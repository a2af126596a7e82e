/* Reads version 2's chunks, by the first steps of section 5.1 of its spec. */
#include "fields.h"

#include <tprof/decoder2.h>

void tprof2_file_init(tprof2_file *file, tprof2_checksum *checksum)
{
    *file = (tprof2_file){.status = TPROF_OK, .checksum = checksum};
}

static void take_header(tprof2_fields *body, tprof2_header *header)
{
    header->wall_start_ns = tprof2_take_number(body); /* HEAD-1 */
    header->monotonic_start_ns = tprof2_take_number(body);
    header->process_id = tprof2_take_number(body);
    header->zone_cost_ps = tprof2_take_number(body);
    header->process_name = tprof2_take_text(body, TPROF2_MAX_TEXT);
}

static void take_site(tprof2_fields *body, tprof2_site *site)
{
    site->name = tprof2_take_text(body, TPROF2_MAX_TEXT);
    site->file = tprof2_take_text(body, TPROF2_MAX_TEXT);
    site->line = tprof2_take_number(body);
}

static void check_sites(tprof2_fields *body, tprof2_file *file, tprof2_chunk *chunk)
{
    chunk->first_site = tprof2_take_number(body);
    if (chunk->first_site != file->site_count + 1)
        tprof2_note(body, TPROF_SITE_NUMBER); /* SITE-1 */
    chunk->rest = tprof2_unread(body);
    while (body->status == TPROF_OK && body->in.used < body->in.size) {
        tprof2_site site;
        take_site(body, &site);
        file->site_count++;
    }
}

bool tprof2_next_site(tprof2_chunk *chunk, tprof2_site *site)
{
    if (chunk->kind != TPROF2_SITE || chunk->rest.size == 0)
        return false;
    tprof2_fields sites = tprof2_fields_of(chunk->rest);
    take_site(&sites, site);
    chunk->rest = tprof2_unread(&sites);
    return true;
}

static void take_fixed_opening(tprof2_fields *body, tprof2_chunk *chunk)
{
    chunk->thread = (uint32_t)tprof2_take_fixed(body, 4);
    chunk->depth = (uint32_t)tprof2_take_fixed(body, 4);
    chunk->time = tprof2_take_fixed(body, 8);
    if (chunk->time > TPROF2_MAX_TIME)
        tprof2_note(body, TPROF_TIME_OVERFLOW); /* EVENT-2 */
    chunk->reach = tprof2_take_fixed(body, 8);
}

static void check_opening(tprof2_fields *body, const tprof2_file *file, tprof2_chunk *chunk)
{
    take_fixed_opening(body, chunk);
    chunk->site_count = file->site_count;
    chunk->rest = tprof2_unread(body);
    chunk->restated = chunk->depth < TPROF2_MAX_RESTATED ? chunk->depth : TPROF2_MAX_RESTATED;
    uint64_t outer_start = 0;
    for (size_t i = 0; i < chunk->restated; i++) {
        uint64_t start = tprof2_take_number(body);
        if (start < outer_start || start > chunk->time)
            tprof2_note(body, TPROF_TIME_BACKWARD); /* OPEN-4 */
        outer_start = start;
        tprof2_take_name(body, file->site_count, TPROF_MAX_NAME);
    }
    tprof2_name thread_name = tprof2_take_name(body, file->site_count, TPROF_MAX_NAME);
    if (thread_name.site != 0 || thread_name.text.size != 0)
        chunk->restated++; /* OPEN-2 */
    chunk->restating_size = chunk->rest.size - tprof2_unread(body).size;
}

/* Step 6. An unknown kind has no fields (CHUNK-6). */
static tprof_status read_body(tprof2_file *file, tprof2_chunk *chunk)
{
    size_t size = chunk->size - TPROF2_CHUNK_HEADER_SIZE - TPROF2_CHECKSUM_SIZE;
    tprof2_fields body = tprof2_fields_of((tprof2_text){chunk->bytes + TPROF2_CHUNK_HEADER_SIZE, size});
    if (chunk->kind == TPROF2_HEAD)
        take_header(&body, &chunk->header);
    if (chunk->kind == TPROF2_SITE)
        check_sites(&body, file, chunk);
    if (chunk->kind == TPROF2_EVTS)
        check_opening(&body, file, chunk);
    if (chunk->kind == TPROF2_DONE) {
        if (tprof2_take_number(&body) != file->chunk_count)
            tprof2_note(&body, TPROF_CHUNK_COUNT); /* DONE-1 */
        file->is_finished = body.status == TPROF_OK;
    }
    return body.status;
}

/* Step 2. */
tprof_status tprof2_glance(const void *bytes, size_t size, tprof2_chunk *chunk)
{
    tprof2_fields start = tprof2_fields_of((tprof2_text){(const uint8_t *)bytes, size});
    *chunk = (tprof2_chunk){.kind = (uint32_t)tprof2_take_fixed(&start, 4), .bytes = start.in.bytes};
    uint64_t body_size = tprof2_take_fixed(&start, 4);
    if (start.status != TPROF_OK)
        return TPROF_TRUNCATED_CHUNK; /* CHUNK-3 */
    if (body_size > TPROF2_MAX_BODY)
        return TPROF_CHUNK_SIZE; /* CHUNK-2 */
    chunk->size = TPROF2_CHUNK_HEADER_SIZE + (size_t)body_size + TPROF2_CHECKSUM_SIZE;
    if (chunk->kind == TPROF2_EVTS)
        take_fixed_opening(&start, chunk);
    return TPROF_OK;
}

bool tprof2_checksum_holds(const tprof2_chunk *chunk, tprof2_checksum *checksum)
{
    size_t covered = chunk->size - TPROF2_CHECKSUM_SIZE;
    tprof2_fields stored = tprof2_fields_of((tprof2_text){chunk->bytes + covered, TPROF2_CHECKSUM_SIZE});
    return checksum(chunk->bytes, covered) == tprof2_take_fixed(&stored, TPROF2_CHECKSUM_SIZE);
}

void tprof2_skip_chunk(tprof2_file *file, const tprof2_chunk *chunk)
{
    file->offset += chunk->size;
    file->chunk_count++;
}

static tprof_status read_chunk(tprof2_file *file, const uint8_t *bytes, size_t size, tprof2_chunk *chunk)
{
    if (size == 0 && file->chunk_count > 0)
        return TPROF_DONE; /* DONE-3 */
    if (file->is_finished)
        return TPROF_AFTER_END; /* DONE-2 */
    tprof_status status = tprof2_glance(bytes, size, chunk);
    chunk->offset = file->offset;
    if (status != TPROF_OK)
        return status;
    if (size < chunk->size)
        return TPROF_TRUNCATED_CHUNK; /* CHUNK-3 */
    if (file->checksum != NULL && !tprof2_checksum_holds(chunk, file->checksum))
        return TPROF_BAD_CHECKSUM; /* CHUNK-4 */
    if ((chunk->kind == TPROF2_HEAD) != (file->chunk_count == 0))
        return TPROF_MISPLACED_CHUNK; /* CHUNK-5 */
    return read_body(file, chunk);
}

static bool begins_as_signature(const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size && i < TPROF2_SIGNATURE_SIZE; i++)
        if (bytes[i] != (uint8_t)TPROF2_SIGNATURE[i])
            return false;
    return true;
}

tprof_status tprof2_next_chunk(tprof2_file *file, const void *bytes, size_t size, tprof_piece piece,
                               tprof2_chunk *chunk)
{
    const uint8_t *at = (const uint8_t *)bytes;
    if (file->status != TPROF_OK)
        return file->status;
    if (file->offset == 0) {
        bool is_short = size < TPROF2_SIGNATURE_SIZE;
        if (!begins_as_signature(at, size) || (is_short && piece == TPROF_LAST_PIECE))
            return file->status = TPROF_BAD_SIGNATURE; /* CHUNK-1 */
        if (is_short)
            return TPROF_NEED_INPUT;
        file->offset = TPROF2_SIGNATURE_SIZE;
        at += TPROF2_SIGNATURE_SIZE;
        size -= TPROF2_SIGNATURE_SIZE;
    }
    tprof_status status = read_chunk(file, at, size, chunk);
    if (piece == TPROF_MORE_FOLLOWS && (status == TPROF_DONE || status == TPROF_TRUNCATED_CHUNK))
        return TPROF_NEED_INPUT;
    if (status == TPROF_OK)
        tprof2_skip_chunk(file, chunk);
    return file->status = status;
}
