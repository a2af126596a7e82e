#include "generator.h"

#include <string.h>
#include <tprof/framing.h>
#include <tprof/listing.h>
#include <tprof/zones.h>

#include "author.h"

size_t generate_stream(choices *source, generated_class wanted, uint8_t *out, size_t capacity)
{
    bool is_damaged = wanted == GENERATE_DAMAGED;
    if (is_damaged && capacity >= FAULT_ROOM && choose_one_in(source, 2))
        return generate_fault(source, (size_t)choose_below(source, count_faults()), out, capacity);

    /* A fuzzer's bytes run out, so those that place the damage are set aside first. */
    choices damage = choices_from_seed(is_damaged ? choose_below(source, 1 << 24) : 0);
    page stream = {out, 0, capacity, false};
    author writer = new_author(source);
    writer.is_sloppy = wanted == GENERATE_TOLERATED || (is_damaged && choose_one_in(source, 2));
    write_steps(&writer, &stream);
    for (uint64_t blows = is_damaged ? 1 + choose_below(&damage, 3) : 0; blows > 0; blows--)
        damage_bytes(&damage, &stream);
    return stream.size;
}

size_t generate_limit(choices *source, size_t number, uint8_t out[LIMIT_ROOM])
{
    static const size_t depths[LIMIT_COUNT] = {TPROF_REQUIRED_DEPTH, TPROF_REQUIRED_DEPTH + 1, 1025, 65537};
    size_t depth = depths[number % LIMIT_COUNT];
    page stream = {out, 0, LIMIT_ROOM, false};
    author writer = new_author(source);
    writer.is_sloppy = choose_one_in(source, 2);
    for (size_t level = 0; level < depth; level++)
        page_append(&stream, (uint8_t[]){TPROF_ZONE_START, TPROF_INFO, 1, (uint8_t)('a' + level % 26)}, 4);
    writer.depth = depth;
    stream.capacity = stream.size + 4000;
    if (depth == TPROF_REQUIRED_DEPTH)
        writer.weights[TPROF_ZONE_START] = 0; /* or a zone reader might refuse */
    write_steps(&writer, &stream);
    return stream.size;
}

typedef struct framed_thread {
    author writer;
    unsigned index;
    bool has_chunk;
} framed_thread;

/* Returns false, having written nothing, when no event fits. */
static bool write_chunk(framed_thread *thread, page *out)
{
    author *writer = &thread->writer;
    if (out->capacity - out->size <= TPROF_CHUNK_HEADER_SIZE)
        return false;
    uint8_t *header = out->bytes + out->size;
    page body = {header + TPROF_CHUNK_HEADER_SIZE, 0, out->capacity - out->size - TPROF_CHUNK_HEADER_SIZE,
                 false};
    if (thread->has_chunk && !(writer->is_sloppy && choose_one_in(writer->source, 2)))
        write_checkpoint(writer, &body, writer->time);
    for (uint64_t steps = choose_number(writer->source, 4) + (body.size == 0); steps > 0; steps--)
        write_step(writer, &body);
    if (body.size == 0)
        return false;
    thread->has_chunk = true;
    tprof_write_chunk_header(header, thread->index, (uint32_t)body.size);
    out->size += TPROF_CHUNK_HEADER_SIZE + body.size;
    return !body.is_full;
}

static void damage_chunk(choices *source, page *framing, size_t header)
{
    if (framing->size == 0 || choose_one_in(source, 3)) {
        damage_bytes(source, framing);
        return;
    }
    uint8_t *at = framing->bytes + header;
    tprof_chunk_header old;
    tprof_read_chunk_header(at, TPROF_CHUNK_HEADER_SIZE, &old);
    uint32_t size = old.body_size;
    unsigned thread = old.thread;
    switch (choose_below(source, 5)) {
    case 0:
        tprof_write_chunk_header(at, thread | 1U << (10 + choose_below(source, 22)), size);
        break;
    case 1:
        tprof_write_chunk_header(at, thread, (uint32_t)choose_below(source, size));
        break;
    case 2:
        tprof_write_chunk_header(at, thread, size ^ 1U << choose_below(source, 32));
        break;
    case 3:
        memset(at, 0, framing->size - header);
        break;
    default:
        framing->size = header + 1 + (size_t)choose_below(source, TPROF_CHUNK_HEADER_SIZE + size - 1);
    }
}

size_t generate_framing(choices *source, generated_class wanted, uint8_t *out, size_t capacity)
{
    choices damage = choices_from_seed(wanted == GENERATE_DAMAGED ? choose_below(source, 1 << 24) : 0);
    framed_thread threads[4];
    unsigned first_index = (unsigned)choose_number(source, 10);
    for (unsigned i = 0; i < COUNT_OF(threads); i++) {
        /* Indexes that differ only above their low byte. */
        threads[i] = (framed_thread){new_author(source), first_index ^ i << 8, false};
        threads[i].writer.is_sloppy = wanted != GENERATE_CANONICAL;
    }
    page framing = {out, 0, capacity, false};
    size_t victim = 0;
    for (bool has_room = true; has_room && !choices_are_spent(source);) {
        size_t header = framing.size;
        has_room = write_chunk(&CHOOSE_FROM(source, threads), &framing);
        if (framing.size > header && choose_one_in(&damage, 2))
            victim = header;
    }
    if (wanted == GENERATE_DAMAGED)
        damage_chunk(&damage, &framing, victim);
    return framing.size;
}

/* Offsets on and beside each 0x00 matter most, be it a checkpoint or a decoy. */
static size_t choose_offset(choices *source, const uint8_t *stream, size_t size)
{
    size_t offset = (size_t)choose_below(source, size + 1);
    const uint8_t *zero = memchr(stream + offset, 0, size - offset);
    if (zero == NULL || choose_one_in(source, 4))
        return choose_one_in(source, 4) ? size : offset;
    offset = (size_t)(zero - stream) + (size_t)choose_below(source, 3);
    return offset > 0 ? offset - 1 : 0;
}

size_t generate_seek(choices *source, generated_class wanted, uint8_t *out, size_t capacity)
{
    size_t line_room = capacity / 8 + TPROF_MAX_DECIMAL;
    if (capacity < line_room)
        return 0;
    choices offsets = choices_from_seed(choose_below(source, 1 << 16));
    uint8_t *stream = out + line_room;
    size_t size = generate_stream(source, wanted == GENERATE_CANONICAL ? wanted : GENERATE_TOLERATED, stream,
                                  capacity - line_room);
    char *end = (char *)out;
    for (int count = 0; count < 64 && end + TPROF_MAX_DECIMAL <= (char *)stream; count++) {
        end = tprof_list_decimal(end, choose_offset(&offsets, stream, size));
        *end++ = '\t';
    }
    end[-1] = '\n';
    memmove(end, stream, size);
    return (size_t)(end - (char *)out) + size;
}
