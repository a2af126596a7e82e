#include "conformance/runner/shrink.h"

#include "conformance/generator/v1/author.h"
#include "tools/formats/v2/file.h"

#include <endian.h>
#include <tprof/decoder2.h>

/* By its size alone, as far as the file holds it. */
static part chunk_at(view file, size_t start)
{
    tprof2_chunk chunk;
    bool is_whole = tprof2_glance(file.bytes + start, file.size - start, &chunk) == TPROF_OK &&
                    chunk.size <= file.size - start;
    return (part){start, is_whole ? start + chunk.size : file.size};
}

static part body_of(part chunk)
{
    bool has_body = chunk.end - chunk.start > TPROF2_CHUNK_HEADER_SIZE + TPROF2_CHECKSUM_SIZE;
    return has_body ? (part){chunk.start + TPROF2_CHUNK_HEADER_SIZE, chunk.end - TPROF2_CHECKSUM_SIZE}
                    : (part){chunk.end, chunk.end};
}

part first_body_of_file2(view file)
{
    return file.size > TPROF2_SIGNATURE_SIZE ? body_of(chunk_at(file, TPROF2_SIGNATURE_SIZE)) : (part){0, 0};
}

static void list_events(file_walk *walk, part_list *list)
{
    for (tprof2_event event; walk_event(walk, &event);)
        if (!walk->is_restated)
            add_part(list, (size_t)walk->event_offset, (size_t)walk->event_end);
}

static void list_sites(view file, tprof2_chunk *chunk, part_list *list)
{
    const uint8_t *start = chunk->rest.bytes;
    for (tprof2_site site; tprof2_next_site(chunk, &site); start = chunk->rest.bytes)
        add_part(list, (size_t)(start - file.bytes), (size_t)(chunk->rest.bytes - file.bytes));
}

void list_file2_parts(view file, part_kind kind, part_list *list)
{
    file_walk walk = walk_begin(tprof2_fast_checksum);
    for (tprof2_chunk chunk; walk_bytes(&walk, file.bytes, file.size, &chunk); walk_skip_events(&walk)) {
        if (kind == PART_EVENT)
            list_events(&walk, list);
        if (kind == PART_NAMED)
            list_sites(file, &chunk, list);
    }
    walk_end(&walk);
    size_t fault = walk.file.status != TPROF_DONE ? (size_t)walk.file.offset : SIZE_MAX;
    for (part chunk = {0, TPROF2_SIGNATURE_SIZE}; chunk.end < file.size;) {
        chunk = chunk_at(file, chunk.end);
        part body = body_of(chunk);
        if (kind == PART_OUTER)
            add_part(list, chunk.start, chunk.end);
        if (kind == PART_AFTER_FAULT && chunk.start <= fault && fault < body.end)
            add_byte_parts(list, fault > body.start ? fault : body.start, body.end);
    }
}

static uint32_t word_at(const uint8_t *at)
{
    uint32_t word;
    memcpy(&word, at, sizeof word);
    return le32toh(word);
}

/* Lowers the number that opens a body, and keeps its size. */
static void lower_number(uint8_t *body, size_t body_size, uint64_t step)
{
    if (body_size == 0 || body[0] >= body_size || body[0] > TPROF2_MAX_NUMBER_GROUPS)
        return;
    uint64_t number = 0;
    for (unsigned i = body[0]; i > 0; i--)
        number = number << 7 | (body[i] & 0x7f);
    put_groups(body + 1, number - step, body[0]);
}

void mend_file2(view file, const splice *edit, uint8_t *edited)
{
    size_t edit_end = edit->start + edit->size, lost = edit->size - edit->replacement.size;
    uint64_t chunks_lost = 0;
    for (part chunk = {0, TPROF2_SIGNATURE_SIZE}; chunk.end < file.size;) {
        chunk = chunk_at(file, chunk.end);
        const uint8_t *old = file.bytes + chunk.start;
        part body = body_of(chunk);
        chunks_lost += edit->start <= chunk.start && chunk.end <= edit_end;
        bool holds_edit = body.start <= edit->start && edit_end <= body.end;
        bool is_later_end = edit_end <= chunk.start && body.start < body.end && word_at(old) == TPROF2_DONE &&
                            chunks_lost > 0;
        if (!holds_edit && !is_later_end)
            continue;
        uint8_t *new = edited + chunk.start - (holds_edit ? 0 : lost);
        size_t old_size = body.end - chunk.start, new_size = old_size - (holds_edit ? lost : 0);
        if (holds_edit)
            store_u32(new + 4, word_at(old + 4) - (uint32_t)lost);
        else
            lower_number(new + TPROF2_CHUNK_HEADER_SIZE, body.end - body.start, chunks_lost);
        uint32_t error = word_at(old + old_size) ^ tprof2_fast_checksum(old, old_size);
        store_u32(new + new_size, tprof2_fast_checksum(new, new_size) ^ error);
    }
}
