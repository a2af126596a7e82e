#include "random_stream.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static const tprof_checkpoint none = {UINT64_MAX, UINT64_MAX};

static void expect_answer(bool answer, const tprof_checkpoint *found, tprof_checkpoint expected)
{
    if (answer != (expected.offset != none.offset) || found->offset != expected.offset ||
        found->time != expected.time)
        cr_assert_fail("found %lld, not %lld", (long long)found->offset, (long long)expected.offset);
}

static void check_seeks(const random_stream *stream, size_t offset, uint64_t time)
{
    tprof_checkpoint before = none, after = none, earlier = none;
    for (size_t i = 0; i < stream->event_count; i++) {
        if (stream->events[i].id != TPROF_CHECKPOINT)
            continue;
        tprof_checkpoint here = {stream->events[i].offset, stream->events[i].time};
        before = here.offset <= offset ? here : before;
        after = here.offset >= offset && here.offset < after.offset ? here : after;
        earlier = here.time < time ? here : earlier;
    }
    tprof_checkpoint found = none;
    expect_answer(tprof_seek_backward(stream->bytes, stream->size, offset, &found), &found, before);
    found = none;
    expect_answer(tprof_seek_forward(stream->bytes, stream->size, offset, &found), &found, after);
    found = none;
    expect_answer(tprof_seek_time(stream->bytes, stream->size, time, &found), &found, earlier);
}

static void check_seeks_around_events(const random_stream *stream)
{
    for (size_t i = 0; i < stream->event_count; i++) {
        const tprof_event *event = &stream->events[i];
        if (event->id == TPROF_CHECKPOINT || i % 97 == 0)
            for (size_t step = 0; step < 3; step++)
                check_seeks(stream, (size_t)event->offset + step - 1, event->time + step - 1);
    }
    check_seeks(stream, stream->size, 0);
    check_seeks(stream, SIZE_MAX, UINT64_MAX);
}

/* SEEK-1 */
Test(seek, finds_what_a_read_from_the_start_finds)
{
    for (uint64_t seed = 0; seed < 3 * STREAM_STYLES; seed++) {
        random_stream stream = make_random_stream(seed, (stream_style)(seed % STREAM_STYLES), 30000);
        check_seeks_around_events(&stream);
        free_random_stream(&stream);
    }
}

Test(seek, is_not_disturbed_by_a_zero_tail)
{
    random_stream stream = make_random_stream(1, STYLE_TOLERATED, 20000);
    size_t used = stream.size;
    stream.size += 9000;
    stream.bytes = realloc(stream.bytes, stream.size);
    memset(stream.bytes + used, 0, stream.size - used);
    check_seeks_around_events(&stream);
    for (size_t offset = used; offset < stream.size; offset += 61)
        check_seeks(&stream, offset, UINT64_MAX);
    free_random_stream(&stream);
}

Test(seek, finds_nothing_in_an_empty_stream)
{
    check_seeks(&(random_stream){0}, 0, 1);
}

Test(seek, finds_only_true_events_in_a_window)
{
    for (uint64_t seed = 0; seed < STREAM_STYLES; seed++) {
        random_stream stream = make_random_stream(seed, (stream_style)seed, 20000);
        size_t proven = 0, next = 0;
        for (size_t from = 0; from + 900 < stream.size; from += 7) {
            size_t inside = 0;
            if (!tprof_find_event(stream.bytes + from, 900, &inside))
                continue;
            while (next > 0 && stream.events[next].offset > from + inside)
                next--;
            while (stream.events[next].offset < from + inside)
                next++;
            proven++;
            if (stream.events[next].offset != from + inside)
                cr_assert_fail("no event starts at %zu", from + inside);
        }
        cr_assert_gt(proven, 100);
        free_random_stream(&stream);
    }
}

Test(seek, stays_near_when_an_info_might_cover_every_checkpoint)
{
    static uint8_t bytes[40000];
    tprof_encoder encoder;
    tprof_encoder_init(&encoder, bytes, sizeof bytes);
    for (uint64_t frame = 0; encoder.status == TPROF_OK; frame++) {
        tprof_encode_checkpoint(&encoder, frame);
        tprof_encode_variable(&encoder, frame, TPROF_UINT, 60, "fps", 3);
    }
    bytes[0] = 0xff; /* stops a seek that falls back to the start */
    const size_t frame_size = 21;
    tprof_checkpoint found = none;
    expect_answer(tprof_seek_forward(bytes, encoder.used, 1000 * frame_size - 3, &found), &found,
                  (tprof_checkpoint){1000 * frame_size, 1000});
}
