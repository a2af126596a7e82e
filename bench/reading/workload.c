#include "workload.h"

#include "bench/measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tprof/encoder.h>

enum { NAME_COUNT = 200, LONGEST_NAME = 32, DEEPEST = 12, ROOM_TO_FINISH = 4096 };
enum { DEEPEST_IN_FRAME = 6, NAMES_PER_LEVEL = 4 };

typedef struct workload_name {
    char text[TPROF_MAX_NAME];
    size_t size;
} workload_name;

static uint64_t draw(uint64_t *state, uint64_t bound)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (*state >> 33) % bound;
}

static void make_names(workload_name *names, size_t prefix_size, uint64_t *random)
{
    for (size_t i = 0; i < NAME_COUNT; i++) {
        memset(names[i].text, 'n', prefix_size);
        names[i].size = prefix_size + 10 + (size_t)draw(random, LONGEST_NAME - 9);
        for (size_t at = prefix_size; at < names[i].size; at++)
            names[i].text[at] = (char)(draw(random, 8) == 0 && at > 0 ? '_' : 'a' + draw(random, 26));
    }
}

/* From none to three groups. Mostly one: a wider mix would slow the baseline and flatter the rest. */
static uint64_t draw_gap(uint64_t *random)
{
    static const uint64_t bounds[] = {128, 128, 128, 128, 128, 128,  128,  128,
                                      128, 128, 128, 128, 128, 4000, 4000, 100000};
    return draw(random, bounds[draw(random, sizeof bounds / sizeof *bounds)]);
}

static bool draw_end(const workload *stream, uint64_t depth, uint64_t *random)
{
    if (depth == 0 || stream->only_deepens)
        return false;
    if (stream->zones_per_frame > 0 && stream->zone_count % stream->zones_per_frame == 0)
        return true;
    if (stream->zones_per_frame > 0)
        return depth == DEEPEST_IN_FRAME || (depth > 1 && draw(random, 2) == 0);
    return depth == DEEPEST || draw(random, 2) == 0;
}

static workload_name draw_name(const workload *stream, uint64_t depth, const workload_name *names,
                               uint64_t *random)
{
    if (stream->zones_per_frame > 0 && depth == 0)
        return (workload_name){"frame", strlen("frame")};
    workload_name name =
        names[stream->zones_per_frame > 0 ? depth * NAMES_PER_LEVEL + draw(random, NAMES_PER_LEVEL)
                                          : draw(random, NAME_COUNT)];
    uint64_t number = stream->zone_count;
    for (size_t at = name.size - 8; stream->has_distinct_names && at < name.size; at++, number /= 10)
        name.text[at] = (char)('0' + number % 10);
    return name;
}

static void write_any_variable(workload *stream, tprof_encoder *encoder, uint64_t time,
                               const workload_name *names, uint64_t *random)
{
    size_t index = (size_t)draw(random, NAME_COUNT);
    tprof_type type = (tprof_type)(TPROF_INT + index % 3);
    uint32_t bits = (uint32_t)draw(random, 5000000);
    if (type == TPROF_FLOAT)
        memcpy(&bits, &(float){(float)bits / 7000}, sizeof bits);
    tprof_encode_variable(encoder, time, type, bits, names[index].text, names[index].size);
    stream->event_count += 2;
}

static void add_checkpoint_if_due(workload *stream, tprof_encoder *encoder, uint64_t count)
{
    if (stream->zones_per_checkpoint > 0 && count % stream->zones_per_checkpoint == 0) {
        tprof_encode_checkpoint(encoder, encoder->time);
        stream->event_count++;
    }
}

static void write_next(workload *stream, tprof_encoder *encoder, const workload_name *names, uint64_t *random)
{
    uint64_t time = encoder->time + draw_gap(random);
    if (stream->has_only_variables) {
        add_checkpoint_if_due(stream, encoder, stream->variable_count++);
        write_any_variable(stream, encoder, time, names, random);
        return;
    }
    if (draw_end(stream, encoder->depth, random)) {
        tprof_encode_zone_end(encoder, time);
        return;
    }
    add_checkpoint_if_due(stream, encoder, stream->zone_count);
    workload_name name = draw_name(stream, encoder->depth, names, random);
    tprof_encode_zone_start(encoder, time, name.text, name.size);
    stream->zone_count++;
    stream->event_count += 3;
    if (stream->zones_per_variable > 0 && draw(random, stream->zones_per_variable) == 0) {
        tprof_encode_variable(encoder, time, TPROF_UINT, (uint32_t)draw(random, 5000), "entities", 8);
        stream->variable_count++;
        stream->event_count += 2;
    }
}

static void write_part(workload *stream, size_t size, const workload_name *names, uint64_t *random)
{
    tprof_encoder encoder;
    tprof_encoder_init(&encoder, stream->bytes + stream->size, size + ROOM_TO_FINISH);
    while (encoder.used + (stream->only_deepens ? 2 * encoder.depth : 0) < size && encoder.status == TPROF_OK)
        write_next(stream, &encoder, names, random);
    while (encoder.depth > 0 && encoder.status == TPROF_OK)
        tprof_encode_zone_end(&encoder, encoder.time + 1);
    bench_require(encoder.status == TPROF_OK, "the encoder refused the workload");
    stream->size += encoder.used;
    stream->last_time = encoder.time;
}

workload *prepare_workload(workload *stream)
{
    if (stream->bytes == NULL && stream->fill != NULL)
        stream->fill(stream);
    if (stream->bytes != NULL)
        return stream;
    size_t part_size = bench_scaled(stream->part_size);
    stream->bytes = malloc(stream->part_count * (part_size + ROOM_TO_FINISH));
    bench_require(stream->bytes != NULL, "out of memory");
    stream->size = 0;
    stream->event_count = stream->zone_count = stream->variable_count = 0;
    uint64_t random = 1;
    workload_name names[NAME_COUNT];
    make_names(names, stream->name_prefix_size, &random);
    for (size_t i = 0; i < stream->part_count; i++) {
        write_part(stream, part_size, names, &random);
        stream->part_offsets[i + 1] = stream->size;
    }
    return stream;
}
