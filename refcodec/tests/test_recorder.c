#include "refcodec/record/time_scale.h"
#include "spell.h"

#include <string.h>

static uint64_t now;
static unsigned clock_readings;
static uint8_t buffer[2048];
static tprof_recorder recorder;

/* The first takes the fast path, and the second is too small for it. */
static const size_t both_paths[] = {sizeof buffer, 500};

static uint64_t read_now(void *context)
{
    (void)context;
    clock_readings++;
    return now;
}

static tprof_recorder *start_at(size_t size, uint64_t counter, uint64_t frequency)
{
    now = counter;
    memset(buffer, 0, sizeof buffer);
    tprof_recorder_init(&recorder, buffer, size, (tprof_clock){read_now, NULL, frequency});
    return &recorder;
}

static tprof_recorder *start(size_t size)
{
    return start_at(size, 0, TPROF_TICKS_PER_SECOND);
}

static void expect_stream(const char *spelling)
{
    size_t used = 0;
    const uint8_t *bytes = tprof_recorder_data(&recorder, &used);
    expect_bytes(bytes, used, spelling);
    while (used < sizeof buffer && buffer[used] == 0)
        used++;
    cr_assert_eq(used, sizeof buffer, "byte %zu is past the stream but not zero", used);
}

Test(recorder, writes_each_kind_of_event)
{
    FOR_EACH (size_t, size, both_paths) {
        tprof_recorder *r = start(*size);
        now = 5;
        TPROF_BEGIN(r, "frame");
        TPROF_INT_VALUE(r, "v", -2);
        TPROF_UINT_VALUE(r, "u", 0x12345678);
        TPROF_FLOAT_VALUE(r, "f", 3.14F);
        now = 300;
        TPROF_END(r);
        TPROF_ADD_CHECKPOINT(r);
        expect_stream("21 85 03 05 'frame' 04 01 ff ff ff f7 8f 03 01 'v' 04 02 92 e8 d8 c2 87 03 01 'u' "
                      "04 03 c0 90 d5 9f 8c 03 01 'f' 42 a7 82 00 ac 82 80*6");
        tprof_counts counts = tprof_recorder_counts(r), expected = {1, 1, 4, 3, 1, 0, 0, 0, 0, 0};
        cr_assert_arr_eq(&counts, &expected, sizeof counts);
    }
}

Test(recorder, next_reads_the_clock_once)
{
    FOR_EACH (size_t, size, both_paths) {
        tprof_recorder *r = start(*size);
        TPROF_BEGIN(r, "a");
        now = 127;
        clock_readings = 0;
        TPROF_NEXT(r, "b");
        cr_assert_eq(clock_readings, 1);
        cr_assert_eq(tprof_recorder_level(r), 1);
        now += 128;
        TPROF_END(r);
        expect_stream("01 03 01 'a' 22 ff 01 03 01 'b' 42 80 81");
    }
}

static void return_from_scopes(tprof_recorder *r)
{
    TPROF_ZONE(r, "a");
    for (;;) {
        TPROF_ZONE(r, "b");
        now = 1;
        return;
    }
}

Test(recorder, scoped_zones_end_on_return)
{
    return_from_scopes(start(sizeof buffer));
    expect_stream("01 03 01 'a' 01 03 01 'b' 22 81 02");
}

Test(recorder, a_scopes_end_closes_what_was_left_open_inside_it)
{
    tprof_recorder *r = start(sizeof buffer);
    TPROF_BEGIN(r, "a");
    {
        TPROF_ZONE(r, "b");
        TPROF_BEGIN(r, "c");
    }
    {
        TPROF_ZONE(r, "d");
        TPROF_END(r);
    }
    expect_stream("01 03 01 'a' 01 03 01 'b' 01 03 01 'c' 02 02 01 03 01 'd' 02");
    cr_assert(tprof_recorder_counts(r).zones_left_open == 1 && tprof_recorder_counts(r).stray_ends == 1);
}

Test(recorder, values_that_32_bits_cannot_hold_become_floats_and_are_counted)
{
    FOR_EACH (size_t, size, both_paths) {
        tprof_recorder *r = start(*size);
        TPROF_INT_VALUE(r, "a", INT32_MIN);
        TPROF_INT_VALUE(r, "b", UINT32_MAX);
        TPROF_FLOAT_VALUE(r, "c", 2.0);
        cr_assert_eq(tprof_recorder_counts(r).narrowed_values, 0);
        TPROF_INT_VALUE(r, "d", INT32_MIN - INT64_C(1));
        TPROF_UINT_VALUE(r, "e", UINT64_C(1) << 33);
        TPROF_FLOAT_VALUE(r, "f", 2 + 1e-12);
        expect_stream("04 01 80 81 80 80 80 03 01 'a' 04 02 ff ff ff ff 8f 03 01 'b' 04 03 c0 80*4 03 01 'c' "
                      "04 03 cf 81 80*3 03 01 'd' 04 03 d0 80*4 03 01 'e' 04 03 c0 80*4 03 01 'f'");
        cr_assert_eq(tprof_recorder_counts(r).narrowed_values, 3);
    }
}

Test(recorder, frame_boundaries_and_spans_have_reserved_names)
{
    tprof_recorder *r = start(sizeof buffer);
    TPROF_SPAN_END(r, "begun on no recorder", tprof_span_begin(NULL));
    now = 1;
    tprof_span span = tprof_span_begin(r);
    TPROF_FRAME(r);
    now += 2 * TPROF_TICKS_PER_SECOND + 1;
    TPROF_SPAN_END(r, "s", span);
    expect_stream(
        "21 81 03 0b 'tprof:frame' 02 81 81 da c4 89 03 0c 'tprof:span=s' "
        "04 02 80 80 80 90 80 03 10 'tprof:duration_s' 04 02 80 80 80 a0 86 03 11 'tprof:duration_ns' 02");
    tprof_counts counts = tprof_recorder_counts(r);
    cr_assert(counts.zone_ends == 2 && counts.variables == 2);
}

Test(recorder, marks_and_thread_names_are_zones_of_no_length)
{
    TPROF_MARK(start(sizeof buffer), "m");
    TPROF_NAME_THREAD(&recorder, "t");
    expect_stream("01 03 0c 'tprof:mark=m' 02 01 03 0e 'tprof:thread=t' 02");
}

Test(recorder, a_name_of_any_size_is_copied_at_once)
{
    for (size_t size = 1; size <= TPROF_MAX_NAME; size++) {
        char name[TPROF_MAX_NAME + 1] = "", copy[sizeof name];
        for (size_t i = 0; i < size; i++)
            name[i] = (char)(1 + i);
        memcpy(copy, name, sizeof name);
        TPROF_BEGIN(start(sizeof buffer), name);
        memset(name, 'x', size);
        size_t used = 0;
        const uint8_t *bytes = tprof_recorder_data(&recorder, &used);
        if (used != 3 + size || bytes[2] != size || memcmp(bytes + 3, copy, size + 1) != 0)
            cr_assert_fail("a name of %zu bytes is wrong", size);
    }
}

Test(recorder, a_name_is_cut_at_a_nul_anywhere)
{
    for (size_t size = 2; size <= 70; size++) {
        for (size_t nul = 1; nul < size; nul++) {
            char name[70];
            memset(name, 1, size);
            name[nul] = 0;
            tprof_record_begin(start(sizeof buffer), name, size);
            if (tprof_recorder_counts(&recorder).repaired_names != 1 || buffer[2] != nul)
                cr_assert_fail("a NUL at %zu of %zu was missed", nul, size);
        }
    }
}

Test(recorder, missing_names_are_replaced)
{
    tprof_recorder *r = start(sizeof buffer);
    TPROF_BEGIN(r, "");
    TPROF_BEGIN(r, NULL);
    tprof_record_begin(r, NULL, 9);
    TPROF_NEXT(r, "\0x");
    TPROF_BEGIN(r, "a\0b");
    expect_stream("01 03 01 '?' 01 03 01 '?' 01 03 01 '?' 02 01 03 01 '?' 01 03 01 'a'");
}

Test(recorder, a_long_name_is_cut_between_characters)
{
    static const struct {
        size_t start;
        const char *expected;
    } cases[] = {{251, "01 03 ff 61*251 f0 9f 98 80"},
                 {252, "01 03 fc 61*252"},
                 {254, "01 03 fe 61*254"},
                 {255, "01 03 ff 61*255"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char name[300] = "";
        memset(name, 'a', sizeof name - 1);
        memcpy(name + cases[i].start, (const uint8_t[]){0xf0, 0x9f, 0x98, 0x80}, 4);
        TPROF_BEGIN(start(sizeof buffer), name);
        expect_stream(cases[i].expected);
        cr_assert_eq(tprof_recorder_counts(&recorder).repaired_names, 1);
    }
}

Test(recorder, stray_ends_are_counted_and_dropped)
{
    tprof_recorder *r = start(sizeof buffer);
    TPROF_END(r);
    TPROF_NEXT(r, "a");
    expect_stream("01 03 01 'a'");
    cr_assert_eq(tprof_recorder_counts(r).stray_ends, 2);
    cr_assert_not(tprof_recorder_is_full(r));
}

Test(recorder, time_stands_while_the_clock_is_behind)
{
    tprof_recorder *r = start_at(sizeof buffer, 1000, TPROF_TICKS_PER_SECOND);
    static const uint64_t readings[] = {999, 1010, 1004, 1011};
    FOR_EACH (uint64_t, reading, readings) {
        now = *reading;
        TPROF_BEGIN(r, "a");
    }
    expect_stream("01 03 01 'a' 21 8a 03 01 'a' 01 03 01 'a' 21 81 03 01 'a'");
}

Test(recorder, a_huge_gap_becomes_a_checkpoint)
{
    tprof_recorder *r = start(sizeof buffer);
    now = TPROF_MAX_GAP;
    TPROF_BEGIN(r, "a");
    now += TPROF_MAX_GAP + 1;
    TPROF_BEGIN(r, "b");
    now = TPROF_MAX_TIME + 5;
    TPROF_END(r);
    expect_stream("e1 ff*7 03 01 'a' 00 ff*7 81 01 03 01 'b' 00 ff*8 02");
    cr_assert_eq(tprof_recorder_counts(r).checkpoints, 2);
}

Test(recorder, any_frequency_scales_exactly)
{
    static const uint64_t frequencies[] = {1, 32768, 1000000, 24000000, 1000000000, 2596120001};
    FOR_EACH (uint64_t, frequency, frequencies) {
        start_at(sizeof buffer, UINT64_MAX - 7, *frequency);
        now += *frequency * 86400;
        TPROF_ADD_CHECKPOINT(&recorder);
        expect_stream("00 80 80 a7 d3 92 99 80 80"); /* a day */
    }
}

Test(recorder, the_product_for_small_targets_is_exact)
{
    cr_assert_eq(tprof_internal_high_product_by_halves(UINT64_MAX, UINT64_MAX), UINT64_MAX - 1);
    for (uint64_t i = 0, a = 1, b = 3; i < 1000; i++, a = a * 6364136223846793005U + 1, b = b * a + 7)
        if (tprof_internal_high_product_by_halves(a, b) != tprof_internal_high_product(a, b))
            cr_assert_fail("product %d is wrong", (int)i);
}

Test(recorder, a_dropped_zone_takes_its_contents_and_its_end)
{
    tprof_recorder *r = start(40);
    TPROF_BEGIN(r, "outer");
    TPROF_BEGIN(r, "this name does not fit");
    TPROF_BEGIN(r, "a");
    TPROF_INT_VALUE(r, "v", 1);
    cr_assert_eq(tprof_recorder_level(r), 3);
    TPROF_END(r);
    now = 1;
    TPROF_NEXT(r, "b");
    TPROF_END(r);
    now = 3;
    TPROF_END(r);
    expect_stream("01 03 05 'outer' 21 81 03 01 'b' 02 22 82");
    cr_assert(tprof_recorder_is_full(r));
    cr_assert_eq(tprof_recorder_counts(r).dropped_events, 8);
}

Test(recorder, open_zones_end_in_a_buffer_of_any_size)
{
    for (size_t size = 0; size < 1500; size++) {
        tprof_recorder *r = start(size);
        for (int i = 0; i < 120; i++)
            TPROF_BEGIN(r, "a");
        for (int i = 0; i < 120; i++) {
            now += TPROF_MAX_GAP + 1;
            TPROF_END(r);
        }
        size_t used = 0, fitting = size / (4 + TPROF_END_RESERVE);
        tprof_recorder_data(r, &used);
        tprof_counts counts = tprof_recorder_counts(r);
        if (counts.zone_ends != fitting || used != fitting * 14 ||
            counts.dropped_events != 3 * (120 - fitting))
            cr_assert_fail("wrong in %zu bytes", size);
    }
}

Test(recorder, reset_begins_a_new_stream)
{
    tprof_recorder *r = start(sizeof buffer);
    TPROF_BEGIN(r, "forgotten");
    TPROF_BEGIN(r, "held");
    now = 1000;
    tprof_recorder_reset(r);
    now++;
    TPROF_MARK(r, "m");
    TPROF_END(r);
    expect_stream("21 81 03 0c 'tprof:mark=m' 02");
    cr_assert_eq(tprof_recorder_counts(r).zone_starts, 1);
}

Test(recorder, a_stream_continues_in_another_buffer)
{
    tprof_recorder *r = start(sizeof buffer);
    uint8_t other[TPROF_END_RESERVE];
    now = 7;
    TPROF_BEGIN(r, "a");
    cr_assert_not(tprof_recorder_continue_in(r, other, sizeof other - 1));
    cr_assert(tprof_recorder_continue_in(r, other, sizeof other));
    now = 9;
    TPROF_END(r);
    size_t used = 0;
    cr_assert_eq(tprof_recorder_data(r, &used), other);
    expect_bytes(buffer, 5, "21 87 03 01 'a'");
    expect_bytes(other, used, "22 82");
}

Test(recorder, a_null_recorder_does_nothing)
{
    tprof_recorder_init(NULL, buffer, sizeof buffer, (tprof_clock){read_now, NULL, 1});
    return_from_scopes(NULL);
    tprof_record_begin(NULL, "a", 1);
    tprof_record_next(NULL, "a", 1);
    tprof_record_end(NULL);
    tprof_record_float(NULL, "a", 1, 1);
    tprof_record_mark(NULL, "a", 1);
    TPROF_ADD_CHECKPOINT(NULL);
    tprof_recorder_reset(NULL);
    size_t used = 1;
    cr_assert_not_null(tprof_recorder_data(NULL, &used));
    cr_assert(used == 0 && clock_readings == 0 && tprof_recorder_level(NULL) == 0 &&
              !tprof_recorder_is_full(NULL));
    cr_assert_eq(tprof_recorder_counts(NULL).zone_starts, 0);
}
