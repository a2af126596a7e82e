#include "spell.h"

#include "refcodec/record/encode_steps.h"

#include <string.h>

static uint8_t buffer[1024];
static tprof_encoder encoder;

static void start_encoder(void)
{
    tprof_encoder_init(&encoder, buffer, sizeof buffer);
}

Test(encoder, writes_each_kind_of_request)
{
    start_encoder();
    tprof_encode_zone_start(&encoder, 5, "frame", 5);
    cr_assert_eq(encoder.depth, 1);
    tprof_encode_zone_end(&encoder, 300);
    tprof_encode_checkpoint(&encoder, 300);
    tprof_encode_variable(&encoder, 300, TPROF_INT, (uint32_t)-2, "v", 1);
    cr_assert_eq(tprof_encode_variable(&encoder, 301, TPROF_FLOAT, 0x4048f5c3, "\xff", 1), TPROF_OK);
    expect_bytes(buffer, encoder.used,
                 "21 85 03 05 'frame'  42 a7 82  00 ac 82 80*6  04 01 ff ff ff f7 8f 03 01 'v'"
                 " 24 81 03 c0 90 d5 9f 8c 03 01 ff");
    cr_assert(encoder.time == 301 && encoder.depth == 0);
}

Test(encoder, uses_the_fewest_groups_on_both_sides_of_each_boundary)
{
    for (unsigned groups = 0; groups <= TPROF_MAX_GAP_GROUPS; groups++) {
        for (unsigned beyond = 0; beyond <= (groups < TPROF_MAX_GAP_GROUPS); beyond++) {
            start_encoder();
            tprof_encode_zone_start(&encoder, (UINT64_C(1) << 7 * groups) - 1 + beyond, "a", 1);
            cr_assert_eq(buffer[0] >> TPROF_ID_BITS, groups + beyond);
            cr_assert_eq(encoder.used, 1 + groups + beyond + 3);
        }
    }
}

Test(encoder, crosses_any_gap_with_a_checkpoint)
{
    start_encoder();
    cr_assert_eq(tprof_encode_checkpoint(&encoder, TPROF_MAX_TIME), TPROF_OK);
    expect_bytes(buffer, encoder.used, "00 ff*8");
}

/* Checks a refusal that followed a checkpoint at 10, and starts again from there. */
static void expect_refusal(tprof_status answer, tprof_status reason)
{
    expect_status(answer, reason, "the refusal");
    tprof_encoder_continue_in(&encoder, buffer + encoder.used, 100);
    expect_status(tprof_encode_checkpoint(&encoder, 20), reason, "the next request");
    cr_assert(encoder.used == 0 && encoder.time == 10 && encoder.depth == 0);
    expect_bytes(buffer, 20, "00 8a 80*7 00*11");
    start_encoder();
    tprof_encode_checkpoint(&encoder, 10);
}

Test(encoder, refuses_for_good_what_has_no_canonical_encoding)
{
    start_encoder();
    spelled too_long = spell("61*256");
    tprof_encode_checkpoint(&encoder, 10);
    expect_refusal(tprof_encode_checkpoint(&encoder, 9), TPROF_TIME_BACKWARD);
    expect_refusal(tprof_encode_zone_start(&encoder, 9, "a", 1), TPROF_TIME_BACKWARD);
    expect_refusal(tprof_encode_checkpoint(&encoder, TPROF_MAX_TIME + 1), TPROF_TIME_OVERFLOW);
    expect_refusal(tprof_encode_zone_start(&encoder, 11 + TPROF_MAX_GAP, "a", 1), TPROF_GAP_TOO_LARGE);
    expect_refusal(tprof_encode_zone_end(&encoder, 10), TPROF_NO_OPEN_ZONE);
    expect_refusal(tprof_encode_variable(&encoder, 10, (tprof_type)0, 0, "a", 1), TPROF_UNKNOWN_TYPE);
    expect_refusal(tprof_encode_variable(&encoder, 10, (tprof_type)4, 0, "a", 1), TPROF_UNKNOWN_TYPE);
    expect_refusal(tprof_encode_zone_start(&encoder, 10, NULL, 0), TPROF_BAD_NAME);
    expect_refusal(tprof_encode_zone_start(&encoder, 10, too_long.bytes, 256), TPROF_BAD_NAME);
    expect_refusal(tprof_encode_zone_start(&encoder, 10, "\0a", 2), TPROF_BAD_NAME);
    expect_refusal(tprof_encode_variable(&encoder, 10, TPROF_UINT, 0, "a\0", 2), TPROF_BAD_NAME);
}

Test(encoder, writes_the_largest_request_whole_or_not_at_all)
{
    spelled name = spell("61*255");
    memset(buffer, 0x55, sizeof buffer);
    tprof_encoder_init(&encoder, buffer, TPROF_MAX_REQUEST_SIZE - 1);
    cr_assert_eq(tprof_encode_variable(&encoder, TPROF_MAX_GAP, TPROF_UINT, 0, name.bytes, 255), TPROF_FULL);
    cr_assert_eq(tprof_encode_checkpoint(&encoder, 0), TPROF_FULL);
    cr_assert(encoder.used == 0 && encoder.time == 0);
    expect_bytes(buffer, 300, "55*300");

    tprof_encoder_continue_in(&encoder, buffer, TPROF_MAX_REQUEST_SIZE);
    cr_assert_eq(tprof_encode_variable(&encoder, TPROF_MAX_GAP, TPROF_UINT, 0, name.bytes, 255), TPROF_OK);
    cr_assert_eq(encoder.used, TPROF_MAX_REQUEST_SIZE);
    expect_bytes(buffer, encoder.used + 8, "e4 ff*7 02 80*5 03 ff 61*255 55*8");
}

Test(encoder, carries_time_and_depth_into_the_next_buffer)
{
    tprof_encoder_init(&encoder, buffer, 6);
    tprof_encode_zone_start(&encoder, 5, "a", 1);
    cr_assert_eq(tprof_encode_zone_end(&encoder, 7), TPROF_FULL);
    tprof_encoder_continue_in(&encoder, buffer + 5, 2);
    cr_assert_eq(tprof_encode_zone_end(&encoder, 7), TPROF_OK);
    cr_assert_eq(encoder.used, 2);
    expect_bytes(buffer, 7, "21 85 03 01 'a' 22 82");
}

Test(encoder, has_a_short_head_that_is_the_general_one)
{
    for (uint64_t gap = 0; gap <= TPROF_MAX_SHORT_GAP; gap++) {
        uint8_t general[8] = {0}, shortcut[8] = {0};
        ptrdiff_t size = tprof_write_head(general, TPROF_ZONE_END, gap) - general;
        cr_assert_eq(tprof_write_short_head(shortcut, TPROF_ZONE_END, gap) - shortcut, size);
        cr_assert_arr_eq(shortcut, general, sizeof general);
    }
}
