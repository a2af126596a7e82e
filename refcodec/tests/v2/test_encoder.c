#include "file.h"

#include <string.h>

static uint8_t buffer2[TPROF2_AMPLE_BUFFER];
static tprof2_open_zone zones2[TPROF2_MAX_RESTATED];
static uint8_t long_text[TPROF2_MAX_TEXT + 1];
static tprof2_encoder encoder2;

static void start_encoder2(void)
{
    tprof2_encoder_init(&encoder2, 0, buffer2, sizeof buffer2, zones2, TPROF2_MAX_RESTATED);
}

static tprof2_name inline_name(const char *text)
{
    return (tprof2_name){.text = {(const uint8_t *)text, strlen(text)}};
}

static void put2(tprof2_event event)
{
    cr_assert_eq(tprof2_encode(&encoder2, &event), TPROF_OK);
}

static void expect_chunk2(size_t size, const char *chunk)
{
    file2 expected = spell_file2(chunk);
    cr_assert_eq(size, expected.size - TPROF2_SIGNATURE_SIZE, "%s", chunk);
    cr_assert_arr_eq(buffer2, expected.bytes + TPROF2_SIGNATURE_SIZE, size, "%s", chunk);
}

static void expect_closed(const char *chunk)
{
    expect_chunk2(tprof2_close_chunk(&encoder2, tprof2_plain_checksum), chunk);
}

Test(encoder2, writes_the_other_chunks_or_says_what_they_need)
{
    tprof2_header header = {1, 2, 3, 0, {(const uint8_t *)"p", 1}};
    file2 start = spell_file2("HEAD 01 81 01 82 01 83 00 01 81 'p'");
    cr_assert_eq(tprof2_encode_start(NULL, 0, &header, tprof2_plain_checksum), start.size);
    cr_assert_eq(tprof2_encode_start(buffer2, start.size, &header, tprof2_plain_checksum), start.size);
    cr_assert_arr_eq(buffer2, start.bytes, start.size);
    const tprof2_site sites[] = {{inline_name("a").text, inline_name("f").text, 7},
                                 {.name = inline_name("b").text}};
    expect_chunk2(tprof2_encode_sites(buffer2, sizeof buffer2, 1, sites, 2, tprof2_plain_checksum),
                  TWO_SITES);
    expect_chunk2(tprof2_encode_end(buffer2, sizeof buffer2, 200, tprof2_plain_checksum), "DONE 02 c8 81");
}

Test(encoder2, refuses_texts_and_chunks_past_their_limits)
{
    const tprof2_text longest = {long_text, TPROF2_MAX_TEXT}, too_long = {long_text, sizeof long_text};
    cr_assert_neq(tprof2_encode_start(NULL, 0, &(tprof2_header){.process_name = longest}, NULL), 0);
    cr_assert_eq(tprof2_encode_start(NULL, 0, &(tprof2_header){.process_name = too_long}, NULL), 0);
    cr_assert_eq(tprof2_encode_sites(NULL, 0, 1, &(tprof2_site){.name = too_long}, 1, NULL), 0);
    cr_assert_eq(tprof2_encode_sites(NULL, 0, 1, &(tprof2_site){.file = too_long}, 1, NULL), 0);
    tprof2_site sites[] = {{longest, longest, 0}, {longest, longest, 0}};
    sites[1].file.size -= 20;
    cr_assert_eq(tprof2_encode_sites(NULL, 0, 1, sites, 2, NULL), TPROF2_MAX_BODY + 12);
    sites[1].file.size++;
    cr_assert_eq(tprof2_encode_sites(NULL, 0, 1, sites, 2, NULL), 0);
}

Test(encoder2, writes_each_kind_and_restates_what_is_open)
{
    start_encoder2();
    cr_assert_eq(tprof2_close_chunk(&encoder2, tprof2_plain_checksum), 0);
    put2((tprof2_event){.time = 9, .kind = TPROF2_ZONE_START, .name.site = 1});
    put2((tprof2_event){.time = 9, .kind = TPROF2_ZONE_START, .name.site = (1 << 21) - 1});
    put2((tprof2_event){.time = 9, .kind = TPROF2_ZONE_END});
    put2((tprof2_event){.time = 9, .kind = TPROF2_ZONE_START, .name.site = 1 << 21});
    put2((tprof2_event){.time = 10, .kind = TPROF2_ZONE_END});
    put2((tprof2_event){.time = 10, .kind = TPROF2_ZONE_START, .name = inline_name("z")});
    put2((tprof2_event){.time = 10, .kind = TPROF2_SPAN, .name.site = 2, .number = 4});
    put2((tprof2_event){.time = 10, .kind = TPROF2_SPAN, .name.site = 2, .number = 1});
    put2((tprof2_event){10, TPROF2_VALUE, TPROF2_FLOAT, {.site = 2}, UINT32_MAX, 0});
    put2((tprof2_event){10, TPROF2_VALUE, TPROF2_DOUBLE, {.site = 2}, UINT64_MAX, 0});
    put2((tprof2_event){.time = 10, .kind = TPROF2_THREAD_NAME, .name = inline_name("t")});
    put2((tprof2_event){.time = 10, .kind = TPROF2_DROPPED, .reason = 1, .number = 2});
    expect_closed("EVTS 00*8 09 00*7 06 00*7 00 00  01 81  03 ff*3  00  04 04 80*3 81  20 81  04 00 01 81 'z'"
                  " 05 01 82 01 84  05 01 82 01 81  06 01 82 03 05 ff*4 8f  06 01 82 04 0a ff*9 81"
                  " 09 00 01 81 't'  0b 01 81 01 82");
    put2((tprof2_event){.time = 20, .kind = TPROF2_HEARTBEAT});
    expect_closed("EVTS 00*4 02 00*3 14 00*7 14 00*7  01 89 01 81  01 8a 00 01 81 'z'  00 01 81 't'  0c");
}

Test(encoder2, refuses_bad_requests_and_changes_nothing)
{
    static const struct refusal {
        tprof2_event event;
        tprof_status status;
    } refusals[] = {
        {{.time = 5, .kind = (tprof2_kind)3}, TPROF_RESERVED_ID},
        {{.time = 5, .kind = (tprof2_kind)13}, TPROF_RESERVED_ID},
        {{.time = TPROF2_MAX_TIME + 1, .kind = TPROF2_HEARTBEAT}, TPROF_TIME_OVERFLOW},
        {{.time = 4, .kind = TPROF2_HEARTBEAT}, TPROF_TIME_BACKWARD},
        {{.time = 5, .kind = TPROF2_ZONE_END}, TPROF_NO_OPEN_ZONE},
        {{.time = 5, .kind = TPROF2_ZONE_START, .name.text = {long_text, 256}}, TPROF_TEXT_LENGTH},
        {{.time = 5, .kind = TPROF2_MARK, .name.text = {long_text, TPROF2_MAX_MARK + 1}}, TPROF_TEXT_LENGTH},
        {{.time = 5, .kind = TPROF2_SPAN, .number = 6}, TPROF_SPAN_REACH},
        {{.time = 5, .kind = TPROF2_VALUE}, TPROF_UNKNOWN_TYPE},
        {{.time = 5, .kind = TPROF2_VALUE, .type = (tprof2_type)5}, TPROF_UNKNOWN_TYPE},
        {{.time = 5, .kind = TPROF2_VALUE, .type = TPROF2_FLOAT, .number = UINT64_C(1) << 32},
         TPROF_SPARE_BITS},
        {{.time = 6 + TPROF_MAX_GAP, .kind = TPROF2_HEARTBEAT}, TPROF_FULL},
    };
    start_encoder2();
    put2((tprof2_event){.time = 5, .kind = TPROF2_HEARTBEAT});
    FOR_EACH (struct refusal, refusal, refusals)
        cr_assert_eq(tprof2_encode(&encoder2, &refusal->event), refusal->status);
    const tprof2_event start = {.time = 5, .kind = TPROF2_ZONE_START, .name.site = 1};
    encoder2.restating.capacity = 0;
    cr_assert_eq(tprof2_encode(&encoder2, &start), TPROF_TOO_DEEP);
    encoder2.restating.depth = UINT32_MAX;
    cr_assert_eq(tprof2_encode(&encoder2, &start), TPROF_TOO_DEEP);
    put2((tprof2_event){.time = 5 + TPROF_MAX_GAP, .kind = TPROF2_HEARTBEAT});
    expect_closed("EVTS 00*8 05 00*7 05 00*7 00 00  0c  ec ff*7");
}

Test(encoder2, is_full_at_the_end_of_its_buffer_or_of_a_chunk)
{
    const tprof2_event beat = {.kind = TPROF2_HEARTBEAT};
    start_encoder2();
    encoder2.capacity = 38;
    cr_assert(tprof2_encode(&encoder2, &beat) == TPROF_FULL && encoder2.used == 0);
    encoder2.capacity++;
    put2(beat);
    cr_assert_eq(tprof2_encode(&encoder2, &beat), TPROF_FULL);
    encoder2.capacity = sizeof buffer2;
    size_t count = 1;
    while (tprof2_encode(&encoder2, &beat) == TPROF_OK)
        count++;
    cr_assert_eq(count, TPROF2_CHUNK_EVENTS_SIZE);
}

static tprof2_chunk first_chunk_in(const uint8_t *bytes, size_t size)
{
    tprof2_file file = {.offset = 100, .chunk_count = 1, .site_count = 2, .checksum = tprof2_fast_checksum};
    tprof2_chunk chunk;
    cr_assert_eq(tprof2_next_chunk(&file, bytes, size, TPROF_LAST_PIECE, &chunk), TPROF_OK);
    return chunk;
}

Test(encoder2, an_ample_buffer_holds_the_longest_restating_and_the_longest_event)
{
    start_encoder2();
    tprof2_event event = {.time = TPROF2_MAX_TIME, .kind = TPROF2_THREAD_NAME, .name.text = {long_text, 255}};
    for (int i = 0; i < TPROF2_MAX_RESTATED + 3; i++) {
        put2(event);
        event.kind = TPROF2_ZONE_START;
        encoder2.used = 0;
    }
    put2((tprof2_event){.time = event.time, .kind = TPROF2_MARK, .name.text = {long_text, TPROF2_MAX_MARK}});
    tprof2_chunk chunk = first_chunk_in(buffer2, tprof2_close_chunk(&encoder2, tprof2_fast_checksum));
    cr_assert(chunk.depth == TPROF2_MAX_RESTATED + 2 && chunk.restated == TPROF2_MAX_RESTATED + 1);
    cr_assert(tprof2_restates(&chunk, &encoder2.restating));
}

Test(encoder2, finds_each_wrong_restating)
{
    static const struct restating_case {
        const char *chunk;
        bool is_right;
    } cases[] = {
#define DEPTH(count) "EVTS 00*4 " count " 00*3 09 00*15 "
        {DEPTH("02") "01 83 01 81  02 84 80 00 01 81 'x'  01 82  0c", true},
        {DEPTH("02") "01 82 01 81  01 84 00 01 81 'x'  01 82  0c", false},
        {DEPTH("02") "01 83 01 82  01 84 00 01 81 'x'  01 82  0c", false},
        {DEPTH("02") "01 83 01 81  01 84 00 01 81 'y'  01 82  0c", false},
        {DEPTH("02") "01 83 01 81  01 84 00 00  01 82  0c", false},
        {DEPTH("02") "01 83 01 81  01 84 00 01 81 'x'  00 00  0c", false},
        {DEPTH("01") "01 83 01 81  01 82  0c", false},
        {DEPTH("03") "01 83 01 81  01 84 00 01 81 'x'  01 84 01 81  01 82  0c", false},
    };
    start_encoder2();
    put2((tprof2_event){.time = 3, .kind = TPROF2_ZONE_START, .name.site = 1});
    put2((tprof2_event){.time = 4, .kind = TPROF2_ZONE_START, .name = inline_name("x")});
    put2((tprof2_event){.time = 4, .kind = TPROF2_THREAD_NAME, .name.site = 2});
    FOR_EACH (struct restating_case, item, cases) {
        file2 file = spell_file2(item->chunk);
        tprof2_chunk chunk =
            first_chunk_in(file.bytes + TPROF2_SIGNATURE_SIZE, file.size - TPROF2_SIGNATURE_SIZE);
        cr_assert_eq(tprof2_restates(&chunk, &encoder2.restating), item->is_right, "%s", item->chunk);
    }
}

Test(encoder2, closes_a_chunk_once_with_all_of_its_reach)
{
    start_encoder2();
    put2((tprof2_event){.kind = TPROF2_HEARTBEAT, .time = TPROF2_MAX_TIME});
    expect_closed("EVTS 00*8 ff*7 7f ff*7 7f 00 00 0c");
    memset(buffer2, 0x55, 64);
    cr_assert_eq(tprof2_close_chunk(&encoder2, tprof2_plain_checksum), 0);
    expect_bytes(buffer2, 64, "55*64");
}

Test(encoder2, a_restating_of_no_thread_name_and_of_every_byte_of_a_zones_name_is_right)
{
    start_encoder2();
    put2((tprof2_event){.kind = TPROF2_ZONE_START, .name = inline_name("ab")});
    cr_assert_not(tprof2_is_kept_as(&zones2[0].name, inline_name("ac")));
    file2 input = spell_file2(BLANK_HEAD "EVTS 00*4 01 00*19  00 00 01 82 'ab'  00 00  0c");
    tprof2_file file;
    tprof2_file_init(&file, tprof2_plain_checksum);
    tprof2_chunk chunk;
    for (size_t at = 0; at < input.size; at = (size_t)file.offset)
        cr_assert_eq(tprof2_next_chunk(&file, input.bytes + at, input.size - at, TPROF_LAST_PIECE, &chunk),
                     TPROF_OK);
    cr_assert(tprof2_restates(&chunk, &encoder2.restating));
}
