#include "random_stream.h"

#include "refcodec/record/encode_steps.h"
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

typedef struct stream_writer {
    uint8_t *at;
    uint64_t random;
    uint64_t time;
    uint64_t depth;
    stream_style style;
} stream_writer;

uint64_t random_below(uint64_t *state, uint64_t bound)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (*state >> 16) % bound;
}

static bool one_in(stream_writer *writer, uint64_t times)
{
    return random_below(&writer->random, times) == 0;
}

static bool misbehaves(stream_writer *writer)
{
    return writer->style == STYLE_TOLERATED && one_in(writer, 12);
}

static void write_random_head(stream_writer *writer, tprof_event_id id)
{
    unsigned bits = (unsigned)random_below(&writer->random, one_in(writer, 200) ? 44 : 16);
    uint64_t gap = one_in(writer, 3) ? 0 : random_below(&writer->random, UINT64_C(1) << bits);
    uint8_t *head = writer->at;
    writer->at = tprof_write_head(head, id, gap);
    writer->time += gap;
    if (head[0] >> TPROF_ID_BITS < TPROF_MAX_GAP_GROUPS && misbehaves(writer)) {
        head[0] += 1 << TPROF_ID_BITS;
        *writer->at++ = 0x80;
    }
}

static void write_random_name(stream_writer *writer)
{
    uint8_t name[TPROF_MAX_NAME + TPROF_CHECKPOINT_SIZE];
    size_t size = 1 + (size_t)random_below(&writer->random, one_in(writer, 20) ? TPROF_MAX_NAME : 40);
    for (size_t i = 0; i < size; i++)
        name[i] = (uint8_t)(1 + random_below(&writer->random, one_in(writer, 2) ? 4 : 255));
    if (writer->style == STYLE_AMBIGUOUS) {
        size = 3 + 5 * (size_t)random_below(&writer->random, 3);
        memset(name, TPROF_INFO, size);
    }
    if (misbehaves(writer))
        size = 0;
    else if (misbehaves(writer))
        tprof_write_checkpoint(name + random_below(&writer->random, size), writer->time);
    if (!misbehaves(writer))
        writer->at = tprof_write_name(writer->at, name, size);
}

static void write_random_request(stream_writer *writer)
{
    if (writer->style != STYLE_NO_CHECKPOINTS && one_in(writer, 60)) {
        writer->time += one_in(writer, 4);
        writer->at = tprof_write_checkpoint(writer->at, writer->time);
    } else if (writer->style == STYLE_AMBIGUOUS && one_in(writer, 100)) {
        size_t size = 5 * (size_t)random_below(&writer->random, 800);
        writer->at = (uint8_t *)memset(writer->at, TPROF_INFO, size) + size;
    } else if (misbehaves(writer)) {
        write_random_head(writer, TPROF_INFO);
        *writer->at++ = 0;
    } else if (one_in(writer, 10)) {
        write_random_head(writer, TPROF_VARIABLE);
        writer->at = tprof_write_value(writer->at, (tprof_type)(1 + random_below(&writer->random, 3)),
                                       (uint32_t)random_below(&writer->random, UINT64_C(1) << 32));
        write_random_name(writer);
    } else if (random_below(&writer->random, 12) < writer->depth || misbehaves(writer)) {
        write_random_head(writer, TPROF_ZONE_END);
        writer->depth -= writer->depth > 0;
    } else {
        write_random_head(writer, TPROF_ZONE_START);
        write_random_name(writer);
        writer->depth++;
    }
}

random_stream make_random_stream(uint64_t seed, stream_style style, size_t least_size)
{
    uint8_t *bytes = malloc(least_size + 8192);
    stream_writer writer = {.at = bytes, .random = seed, .style = style};
    do
        write_random_request(&writer);
    while ((size_t)(writer.at - bytes) < least_size);
    random_stream stream = {.size = (size_t)(writer.at - bytes)};
    stream.bytes = realloc(bytes, stream.size);
    stream.events = calloc(stream.size + 1, sizeof *stream.events);

    tprof_decoder decoder;
    tprof_decoder_init(&decoder);
    tprof_decoder_feed(&decoder, stream.bytes, stream.size, TPROF_LAST_PIECE);
    while (tprof_decode(&decoder, &stream.events[stream.event_count]) == TPROF_OK)
        stream.event_count++;
    cr_assert_eq(decoder.status, TPROF_DONE);
    return stream;
}

void free_random_stream(random_stream *stream)
{
    free(stream->bytes);
    free(stream->events);
}
