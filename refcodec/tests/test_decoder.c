#include "spell.h"

#include <stdio.h>

static tprof_decoder decoder_of(const spelled *input)
{
    tprof_decoder decoder;
    tprof_decoder_init(&decoder);
    tprof_decoder_feed(&decoder, input->bytes, input->size, TPROF_LAST_PIECE);
    return decoder;
}

static spelled spell_padded(const char *text, bool is_padded)
{
    char padded[256];
    snprintf(padded, sizeof padded, "%s%s", text, is_padded ? PADDING : "");
    return spell(padded);
}

typedef struct valid_case {
    const char *input, *events;
} valid_case;

static const valid_case valid_cases[] = {
    {"", ""},
    {"21 85 03 05 'frame' 42 a7 82", "5 zone_start |5 info 6672616d65|300 zone_end |"},
    {"00 ac 82 80*6 00 ac 82 80*6", "300 checkpoint |300 checkpoint |"},
    {"04 01 ff ff ff f7 8f", "0 int -2|"},
    {"04 02 92 e8 d8 c2 87", "0 uint 305419896|"},
    {"44 81 81 03 c0 90 d5 9f 8c", "129 float 4048f5c3|"},
    {"04 02 ff*4 8f", "0 uint 4294967295|"},
    {"82 ff*4 a2 80*4 81", "268435455 zone_end |536870911 zone_end |"},
    {"e2 ff*7", "562949953421311 zone_end |"},
    {"e1 81 80*6 e3 80*7 01 00", "1 zone_start |1 info 00|"},
    {"03 00 23 81 00", "0 info |1 info |"},
    {"00 fe ff*7 22 81 02",
     "72057594037927934 checkpoint |72057594037927935 zone_end |72057594037927935 zone_end |"},
};

Test(decoder, delivers_each_kind_of_event_near_the_end_and_far_from_it)
{
    FOR_EACH (valid_case, test, valid_cases) {
        size_t size = spell(test->input).size;
        for (int is_padded = 0; is_padded < 2; is_padded++) {
            spelled input = spell_padded(test->input, is_padded);
            tprof_decoder decoder = decoder_of(&input);
            transcript lines = {.size = 0};
            for (tprof_event event; tprof_decode(&decoder, &event) == TPROF_OK;)
                if (event.offset < size)
                    transcript_add(&lines, tprof_list_event(transcript_end(&lines), &event));
            cr_assert_str_eq(lines.text, test->events);
            expect_status(decoder.status, TPROF_DONE, test->input);
            cr_assert_eq(decoder.offset, input.size);
        }
    }
}

Test(decoder, describes_the_longest_event)
{
    spelled input = spell("02 e3 83 80*6 ff 61*255");
    tprof_decoder decoder = decoder_of(&input);
    tprof_event event;
    tprof_decode(&decoder, &event);
    cr_assert_eq(tprof_decode(&decoder, &event), TPROF_OK);
    cr_assert(event.id == TPROF_INFO && event.gap == 3 && event.gap_groups == 7);
    cr_assert(event.offset == 1 && event.size == TPROF_MAX_EVENT_SIZE);
    cr_assert(event.text == input.bytes + 10 && event.text_size == 255);
}

typedef struct fault_case {
    const char *input;
    tprof_status status;
    uint64_t offset, time;
} fault_case;

/* These are at fault whatever follows. */
static const fault_case faults[] = {
    {"22 81 05", TPROF_RESERVED_ID, 2, 1},
    {"ff", TPROF_RESERVED_ID, 0, 0},
    {"11", TPROF_RESERVED_ID, 0, 0},
    {"02 20", TPROF_CHECKPOINT_COUNT, 1, 0},
    {"22 01", TPROF_UNMARKED_GROUP, 0, 0},
    {"e1 80*6 7f", TPROF_UNMARKED_GROUP, 0, 0},
    {"e3 80 00", TPROF_UNMARKED_GROUP, 0, 0},
    {"00 80*7 00", TPROF_UNMARKED_GROUP, 0, 0},
    {"02 00 00 01", TPROF_UNMARKED_GROUP, 1, 0},
    {"00*600 80", TPROF_UNMARKED_GROUP, 0, 0},
    {"04 01 80*4 70", TPROF_UNMARKED_GROUP, 0, 0},
    {"04 00", TPROF_UNKNOWN_TYPE, 0, 0},
    {"24 81 04", TPROF_UNKNOWN_TYPE, 0, 0},
    {"04 03 80*4 90", TPROF_SPARE_BITS, 0, 0},
    {"22 82 00 81 80*7", TPROF_TIME_BACKWARD, 2, 2},
    {"00 ff*8 21 81", TPROF_TIME_OVERFLOW, 9, TPROF_MAX_TIME},
    {"00 ff*8 24 81 09", TPROF_TIME_OVERFLOW, 9, TPROF_MAX_TIME},
};

static const fault_case endings[] = {
    {"21", TPROF_TRUNCATED, 0, 0},
    {"22 81 e2 80*6", TPROF_TRUNCATED, 2, 1},
    {"03", TPROF_TRUNCATED, 0, 0},
    {"23 81", TPROF_TRUNCATED, 0, 0},
    {"03 ff 61*254", TPROF_TRUNCATED, 0, 0},
    {"04", TPROF_TRUNCATED, 0, 0},
    {"04 01 80*4", TPROF_TRUNCATED, 0, 0},
    {"22 82 00 80*7", TPROF_TRUNCATED, 2, 2},
    {"00 ff*8 41 81", TPROF_TRUNCATED, 9, TPROF_MAX_TIME},
    {"00", TPROF_ZERO_TAIL, 0, 0},
    {"22 81 00*9", TPROF_ZERO_TAIL, 2, 1},
    {"03 01 00*600", TPROF_ZERO_TAIL, 3, 0},
};

static void expect_fault(const fault_case *test, bool is_padded)
{
    spelled input = spell_padded(test->input, is_padded);
    tprof_decoder decoder = decoder_of(&input);
    tprof_event event;
    while (tprof_decode(&decoder, &event) == TPROF_OK)
        cr_assert_lt(event.offset, test->offset, "%s", test->input);
    expect_status(decoder.status, test->status, test->input);
    expect_status(tprof_decode(&decoder, &event), test->status, test->input);
    cr_assert(decoder.offset == test->offset && decoder.time == test->time, "%s", test->input);
}

Test(decoder, stops_for_good_at_the_earliest_fault)
{
    FOR_EACH (fault_case, test, faults) {
        expect_fault(test, false);
        expect_fault(test, true);
    }
}

Test(decoder, tells_a_cut_from_a_zero_tail)
{
    FOR_EACH (fault_case, test, endings)
        expect_fault(test, false);
}

Test(decoder, asks_for_input_until_the_last_piece)
{
    tprof_decoder decoder;
    tprof_event event;
    tprof_decoder_init(&decoder);
    cr_assert_eq(tprof_decode(&decoder, &event), TPROF_NEED_INPUT);
    tprof_decoder_feed(&decoder, "\003\002a", 3, TPROF_MORE_FOLLOWS);
    cr_assert_eq(tprof_decode(&decoder, &event), TPROF_NEED_INPUT);
    cr_assert_eq(tprof_decode(&decoder, &event), TPROF_NEED_INPUT);
    tprof_decoder_feed(&decoder, "b", 1, TPROF_MORE_FOLLOWS);
    cr_assert_eq(tprof_decode(&decoder, &event), TPROF_OK);
    expect_bytes(event.text, event.text_size, "'ab'");
    cr_assert_eq(tprof_decode(&decoder, &event), TPROF_NEED_INPUT);
    tprof_decoder_feed(&decoder, NULL, 0, TPROF_LAST_PIECE);
    cr_assert_eq(tprof_decode(&decoder, &event), TPROF_DONE);
}

Test(decoder, takes_a_piece_out_of_turn_for_misuse)
{
    for (size_t unread = 0; unread < 2; unread++) {
        tprof_decoder decoder;
        tprof_decoder_init(&decoder);
        tprof_decoder_feed(&decoder, "\002", unread, unread ? TPROF_MORE_FOLLOWS : TPROF_LAST_PIECE);
        tprof_decoder_feed(&decoder, "\002", 1, TPROF_LAST_PIECE);
        cr_assert_eq(tprof_decode(&decoder, &(tprof_event){0}), TPROF_MISUSE);
    }
}

Test(decoder, an_event_of_no_bytes_is_cut_but_a_stream_of_none_is_whole)
{
    tprof_event event;
    cr_assert_eq(tprof_read_event(NULL, 0, 0, &event), TPROF_TRUNCATED);
    cr_assert_eq(tprof_read_stream_event(NULL, 0, 0, &event), TPROF_DONE);
}

Test(decoder, keeps_its_first_reason_to_stop)
{
    spelled input = spell("02" PADDING);
    tprof_decoder decoder;
    tprof_decoder_init(&decoder);
    tprof_decoder_feed(&decoder, input.bytes, input.size, TPROF_MORE_FOLLOWS);
    cr_assert_eq(tprof_decoder_stop(&decoder, TPROF_SPLIT_EVENT), TPROF_SPLIT_EVENT);
    cr_assert_eq(tprof_decode(&decoder, &(tprof_event){0}), TPROF_SPLIT_EVENT);
    cr_assert_eq(tprof_decoder_stop(&decoder, TPROF_DONE), TPROF_SPLIT_EVENT);
    tprof_decoder_feed(&decoder, input.bytes, input.size, TPROF_LAST_PIECE);
    cr_assert_eq(tprof_decode(&decoder, &(tprof_event){0}), TPROF_SPLIT_EVENT);
}

Test(decoder, goes_on_from_a_copy_taken_inside_an_event)
{
    tprof_decoder decoder;
    tprof_event event;
    tprof_decoder_init(&decoder);
    tprof_decoder_feed(&decoder, "\x42\xa7", 2, TPROF_MORE_FOLLOWS);
    cr_assert_eq(tprof_decode(&decoder, &event), TPROF_NEED_INPUT);
    tprof_decoder copy = decoder;
    decoder = (tprof_decoder){0};
    tprof_decoder_feed(&copy, "\x82", 1, TPROF_LAST_PIECE);
    cr_assert_eq(tprof_decode(&copy, &event), TPROF_OK);
    cr_assert_eq(event.time, 295);
}

Test(decoder, starts_afresh_when_initialised_again)
{
    spelled input = spell("22 81 22");
    tprof_decoder decoder = decoder_of(&input);
    tprof_event event;
    tprof_decode(&decoder, &event);
    tprof_decoder_init(&decoder);
    tprof_decoder_feed(&decoder, "\x22\x82", 2, TPROF_LAST_PIECE);
    cr_assert_eq(tprof_decode(&decoder, &event), TPROF_OK);
    cr_assert(event.time == 2 && event.offset == 0);
}
