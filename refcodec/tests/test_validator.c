#include "plain_verdict.h"
#include "random_stream.h"

#include "refcodec/record/encode_steps.h"
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

/* Returns the status on which the two agree. */
static tprof_status expect_plain_outcome(const uint8_t *bytes, size_t size, uint64_t time, size_t piece_size,
                                         unsigned threads)
{
    tprof_validator plain, bulk;
    tprof_validator_init(&plain);
    plain.decoder.time = time;
    bulk = plain;
    validate_plainly(&plain, bytes, size);
    tprof_status status = TPROF_NEED_INPUT;
    for (size_t at = 0; status == TPROF_NEED_INPUT; at += piece_size) {
        bool is_last = size - at <= piece_size;
        tprof_decoder_feed(&bulk.decoder, bytes + at, is_last ? size - at : piece_size,
                           is_last ? TPROF_LAST_PIECE : TPROF_MORE_FOLLOWS);
        status = threads == 1 ? tprof_validate(&bulk) : tprof_validate_in_parallel(&bulk, threads);
    }
    cr_assert(status == plain.decoder.status && same_verdict(&bulk, &plain));
    return status;
}

/* SEEK-3 */
Test(validator, agrees_with_a_plain_read_in_any_pieces)
{
    static const size_t piece_sizes[] = {1, 7, 600, 5000, SIZE_MAX};
    for (uint64_t seed = 0; seed < 40; seed++) {
        random_stream stream =
            make_random_stream(seed, (stream_style)(seed % STREAM_STYLES), (size_t)seed * 700);
        for (size_t i = 0; i < sizeof piece_sizes / sizeof *piece_sizes; i++)
            cr_assert_eq(expect_plain_outcome(stream.bytes, stream.size, 0, piece_sizes[i], 1), TPROF_DONE);
        free_random_stream(&stream);
    }
}

Test(validator, agrees_with_a_plain_read_after_any_byte_changes)
{
    static const uint8_t values[] = {0x00, 0x01, 0x02, 0x03, 0x20, 0x23, 0x80, 0xff};
    uint32_t statuses_seen = 0;
    for (int style = STYLE_CANONICAL; style <= STYLE_NO_CHECKPOINTS; style++) {
        random_stream stream = make_random_stream(5, (stream_style)style, 4000);
        for (size_t at = 0; at < stream.size; at++) {
            uint8_t original = stream.bytes[at];
            for (size_t i = at % 4; i < sizeof values; i += 4) {
                stream.bytes[at] = values[i];
                statuses_seen |= 1U << expect_plain_outcome(stream.bytes, stream.size, 0, SIZE_MAX, 1);
            }
            stream.bytes[at] = original;
        }
        free_random_stream(&stream);
    }
    cr_assert(statuses_seen >> TPROF_TIME_BACKWARD & statuses_seen >> TPROF_RESERVED_ID & 1);
}

Test(validator, checks_the_time_and_depth_from_any_start)
{
    for (int style = STYLE_CANONICAL; style <= STYLE_NO_CHECKPOINTS; style++) {
        random_stream stream = make_random_stream(9, (stream_style)style, 8000);
        for (size_t i = 0; i < stream.event_count; i++) {
            const tprof_event *event = &stream.events[i];
            size_t at = (size_t)event->offset;
            expect_plain_outcome(stream.bytes, stream.size, TPROF_MAX_TIME - event->time, SIZE_MAX, 1);
            expect_plain_outcome(stream.bytes + at, stream.size - at, event->time - event->gap + i % 2,
                                 SIZE_MAX, 1);
        }
        free_random_stream(&stream);
    }
}

Test(validator, finds_the_same_first_fault_on_several_threads)
{
    for (int style = 0; style < STREAM_STYLES; style++) {
        random_stream stream = make_random_stream(3, (stream_style)style, 3300000);
        cr_assert_eq(expect_plain_outcome(stream.bytes, stream.size, 0, SIZE_MAX, 0), TPROF_DONE);
        cr_assert_eq(expect_plain_outcome(stream.bytes, stream.size, 0, 2200001, 1000), TPROF_DONE);
        size_t last = (size_t)stream.events[stream.event_count - 9].offset;
        memset(stream.bytes + last, 0, stream.size - last);
        cr_assert_eq(expect_plain_outcome(stream.bytes, stream.size, 0, SIZE_MAX, 3), TPROF_ZERO_TAIL);
        stream.bytes[stream.events[stream.event_count / 2].offset] = 0x20;
        cr_assert_eq(expect_plain_outcome(stream.bytes, stream.size, 0, SIZE_MAX, 2), TPROF_CHECKPOINT_COUNT);
        free_random_stream(&stream);
    }
}

Test(validator, sums_long_runs_of_the_largest_gaps)
{
    static uint8_t bytes[40000 + TPROF_WRITE_SLACK];
    for (unsigned groups = 1; groups <= TPROF_MAX_GAP_GROUPS; groups++) {
        uint8_t *at = bytes;
        while (at + 2 * TPROF_MAX_HEAD_SIZE + TPROF_INFO_SIZE(1) < bytes + 40000) {
            at = tprof_write_head(at, TPROF_ZONE_START, (UINT64_C(1) << 7 * groups) - 1);
            at = tprof_write_name(at, (const uint8_t *)"z", 1);
            at = tprof_write_head(at, TPROF_ZONE_END, (UINT64_C(1) << 7 * groups) - 1);
        }
        cr_assert_eq(expect_plain_outcome(bytes, (size_t)(at - bytes), 0, SIZE_MAX, 1),
                     groups < TPROF_MAX_GAP_GROUPS ? TPROF_DONE : TPROF_TIME_OVERFLOW);
    }
}

Test(validator, looks_no_more_at_a_piece_that_had_a_fault)
{
    enum { SIZE = 4 << 20 };
    uint8_t *piece = memset(malloc(SIZE), 0x1f, SIZE);
    tprof_validator validator;
    tprof_validator_init(&validator);
    tprof_decoder_feed(&validator.decoder, piece, SIZE, TPROF_MORE_FOLLOWS);
    cr_assert_eq(tprof_validate_in_parallel(&validator, 2), TPROF_RESERVED_ID);
    free(piece);
    cr_assert_eq(tprof_validate_in_parallel(&validator, 2), TPROF_RESERVED_ID);
}
