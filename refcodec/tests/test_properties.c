/* What must hold of every stream, tried on seeded ones. */
#include "pieces.h"
#include "random_stream.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

enum { SEEDS = 24, STREAM_SIZE = 3000 };

static void write_through_listing(tprof_event_writer *writer, const tprof_event *event)
{
    char line[TPROF_MAX_LINE];
    tprof_event parsed;
    if (tprof_parse_event(line, (size_t)(tprof_list_event(line, event) - line), &parsed) != NULL)
        cr_assert_fail("the event at %d does not parse", (int)event->offset);
    tprof_write_event(writer, &parsed);
}

Test(properties, a_canonical_stream_comes_back_from_its_listing)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        random_stream stream = make_random_stream(seed, STYLE_CANONICAL, STREAM_SIZE);
        uint8_t *written = malloc(stream.size);
        tprof_event_writer writer;
        tprof_event_writer_init(&writer, written, stream.size);
        for (size_t i = 0; i < stream.event_count; i++)
            write_through_listing(&writer, &stream.events[i]);
        cr_assert_eq(tprof_event_writer_finish(&writer), TPROF_OK, "seed %d", (int)seed);
        cr_assert_eq(writer.encoder.used, stream.size);
        cr_assert_arr_eq(written, stream.bytes, stream.size);
        free(written);
        free_random_stream(&stream);
    }
}

static void expect_alike_in_pieces(const uint8_t *bytes, size_t size, uint64_t seed)
{
    uint64_t state = seed;
    const size_t one = 1, sizes[] = {random_below(&state, 4), random_below(&state, 40),
                                     1 + random_below(&state, 1500)};
    const piece_plan plans[] = {{&one, 1, false}, {sizes, 3, seed % 2}};
    for (reader_kind kind = READ_EVENTS; kind <= READ_VARIABLES; kind++)
        for (size_t i = 0; i < 2; i++)
            if (!reads_alike_in_pieces(kind, bytes, size, plans[i]))
                cr_assert_fail("seed %d, reader %d, plan %zu", (int)seed, kind, i);
}

Test(properties, pieces_change_nothing_of_a_sound_cut_flipped_or_zeroed_stream)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        random_stream stream = make_random_stream(seed, (stream_style)(seed % STREAM_STYLES), STREAM_SIZE);
        uint64_t state = seed;
        expect_alike_in_pieces(stream.bytes, stream.size, seed);
        expect_alike_in_pieces(stream.bytes, random_below(&state, stream.size), seed);
        size_t zeros = random_below(&state, 600);
        memset(stream.bytes + stream.size - zeros, 0, zeros);
        expect_alike_in_pieces(stream.bytes, stream.size, seed);
        stream.bytes[stream.size - 1] = 1;
        expect_alike_in_pieces(stream.bytes, stream.size, seed);
        stream.bytes[stream.events[random_below(&state, stream.event_count)].offset] ^=
            (uint8_t)(1U << seed % 8);
        expect_alike_in_pieces(stream.bytes, stream.size, seed);
        free_random_stream(&stream);
    }
}

Test(properties, every_cut_delivers_the_whole_events_before_it)
{
    random_stream stream = make_random_stream(1, STYLE_TOLERATED, STREAM_SIZE);
    for (size_t i = 0; i < stream.event_count; i++) {
        const tprof_event *cut = &stream.events[i];
        for (size_t kept = 0; kept < cut->size; kept++) {
            tprof_decoder decoder;
            tprof_decoder_init(&decoder);
            tprof_decoder_feed(&decoder, stream.bytes, cut->offset + kept, TPROF_LAST_PIECE);
            size_t count = 0;
            for (tprof_event event; tprof_decode(&decoder, &event) == TPROF_OK;)
                count++;
            bool is_lone_zero = kept == 1 && cut->id == TPROF_CHECKPOINT;
            tprof_status expected = is_lone_zero ? TPROF_ZERO_TAIL : kept > 0 ? TPROF_TRUNCATED : TPROF_DONE;
            if (count != i || decoder.offset != cut->offset || decoder.status != expected)
                cr_assert_fail("%zu bytes into event %zu", kept, i);
        }
    }
    free_random_stream(&stream);
}
