#include "file.h"

#include <stdio.h>
#include <string.h>

typedef struct example2 {
    const char *input, *result;
} example2;

static void expect_file2(const char *chunks, const char *result)
{
    file2 file = spell_file2(chunks);
    const char *got = transcribe_file2(file.bytes, file.size);
    cr_assert_str_eq(got, result, "%s gives %s", chunks, got);
}

/* The events start at offset 86. Those that follow a fault, if `is_padded`, bring it before the fast loop. */
static void expect_events2(const example2 *example, bool is_padded)
{
    char chunks[1024], result[1024];
    snprintf(chunks, sizeof chunks, BLANK_HEAD TWO_SITES FIRST_EVENTS "%s%s", example->input,
             is_padded ? " 0c*8" : "");
    snprintf(result, sizeof result, BLANK_HEADER_LINE "%s", example->result);
    expect_file2(chunks, result);
}

Test(decoder2, checksums_agree_with_the_standard_and_with_each_other)
{
    static uint8_t bytes[8000];
    cr_assert_eq(tprof2_plain_checksum("123456789", 9), 0xe3069283);
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(i * i >> 3);
    for (size_t size = 0; size < sizeof bytes - 8; size += 1 + size / 40)
        cr_assert_eq(tprof2_fast_checksum(bytes + size % 8, size),
                     tprof2_plain_checksum(bytes + size % 8, size));
}

Test(decoder2, reads_each_kind_of_event)
{
    static const example2 examples[] = {
        {"21 85 81  22 81 82 80  43 80 81 81 80 80  04 01 82  04 00 01 81 'c'  20 82  00  40 81 80  00  00",
         "0 5 zone_start 61 66 7|0 6 zone_start 62  0|0 134 zone_start 61 66 7|0 134 zone_start 62  0|"
         "0 134 zone_start 63  0|0 136 zone_end|0 136 zone_end|0 137 zone_end|0 137 zone_end|0 137 zone_end|"
         "done@119"},
        {"25 89 01 81 01 89", "0 9 span 61 66 7 9|done@96"},
        {"06 01 82 01 0a 80*9 81  06 01 82 02 0a ff*9 81",
         "0 0 int 62  0 -9223372036854775808|0 0 uint 62  0 18446744073709551615|done@120"},
        {"06 01 82 03 05 ff*4 8f  06 01 82 04 05 80*4 90",
         "0 0 float 62  0 ffffffff|0 0 double 62  0 0000000100000000|done@110"},
        {"07 00 01 82 00 0a  08 01 83  09 00 00  0a 01 84  0b 01 85 01 86  ec ff*7",
         "0 0 mark 000a  0|0 0 frame 3|0 0 thread_name   0|0 0 wait 4|0 0 dropped 5 6|"
         "0 562949953421311 heartbeat|done@118"},
    };
    FOR_EACH (example2, example, examples)
        expect_events2(example, false);
}

Test(decoder2, names_each_fault_in_an_event)
{
    static const example2 examples[] = {
        {"0c 0d", "0 0 heartbeat|reserved-id@87"},
        {"0c 21 05 81", "0 0 heartbeat|unmarked-group@87"},
        {"0c 21 85 01", "0 0 heartbeat|unmarked-group@87"},
        {"0c 22 85 01 81", "0 0 heartbeat|unmarked-group@87"},
        {"0c 22 85 81 00", "0 0 heartbeat|unmarked-group@87"},
        {"0c 41 85 01 81", "0 0 heartbeat|unmarked-group@87"},
        {"0c 21 85 80", "0 0 heartbeat|unknown-site@87"},
        {"0c 21 85 83", "0 0 heartbeat|unknown-site@87"},
        {"0c 03 81 80 81", "0 0 heartbeat|unknown-site@87"},
        {"0c 20 81", "0 0 heartbeat|no-open-zone@87"},
        {"0c 00", "0 0 heartbeat|no-open-zone@87"},
        {"07 01 83", "unknown-site@86"},
        {"08 0b", "number-overflow@86"},
        {"08 0a 80*9 82", "number-overflow@86"},
        {"08 0a 80*9 02", "unmarked-group@86"},
        {"04 00 02 80 82", "text-length@86"},
        {"07 00 03 81 80 84", "text-length@86"},
        {"07 00 03 80 80 84", "overrun@86"},
        {"25 81 01 81 01 82", "span-reach@86"},
        {"06 01 81 00 00", "unknown-type@86"},
        {"06 01 81 05 00", "unknown-type@86"},
        {"06 01 81 03 05 80*4 90", "spare-bits@86"},
    };
    FOR_EACH (example2, example, examples) {
        expect_events2(example, false);
        expect_events2(example, true);
    }
    expect_events2(&(example2){"", "overrun@86"}, false);
    expect_events2(&(example2){"41 81", "overrun@86"}, false);
}

Test(decoder2, judges_chunks)
{
    static const example2 examples[] = {
        {"", "truncated-chunk@8"},
        {"HEAD 01 81 01 82 01 83 01 84 01 81 'p' ff | what 01 | DONE 01 82 ff",
         "header 70 1 2 3 4|end|done@60"},
        {"HEAD 00*4", "overrun@8"},
        {TWO_SITES, "misplaced-chunk@8"},
        {BLANK_HEAD BLANK_HEAD, BLANK_HEADER_LINE "misplaced-chunk@25"},
        {BLANK_HEAD TWO_SITES TWO_SITES, BLANK_HEADER_LINE "site-number@52"},
        {BLANK_HEAD "SITE 01 81 00 00", BLANK_HEADER_LINE "overrun@25"},
        {BLANK_HEAD "DONE 01 82", BLANK_HEADER_LINE "chunk-count@25"},
        {BLANK_HEAD "DONE 01 81 | what", BLANK_HEADER_LINE "end|after-end@39"},
        {BLANK_HEAD "EVTS 00*15 80 00*10 0c", BLANK_HEADER_LINE "time-overflow@25"},
        {BLANK_HEAD "EVTS 00*8 ff*7 7f 00*10 0c 2c 81 0c*8",
         BLANK_HEADER_LINE "0 9223372036854775807 heartbeat|time-overflow@60"},
        {BLANK_HEAD "EVTS 00*8 05 00*7 04 00*9  05 00 00 01 81  05 00 00 01 82",
         BLANK_HEADER_LINE "0 5 span   0 1|span-reach@64"},
    };
    FOR_EACH (example2, example, examples)
        expect_file2(example->input, example->result);
}

Test(decoder2, takes_only_a_threads_first_restating)
{
#define OPEN_AT_9 "EVTS 00*4 02 00*3 09 00*15 "
#define RESTATED "0 3 zone_start 61 66 7|0 4 zone_start 78  0|"
    static const example2 examples[] = {
        {OPEN_AT_9 "01 83 01 81  01 84 00 01 81 'x'  01 82  0c |" OPEN_AT_9 "00 01 82  00 01 82  00 00  00",
         RESTATED "0 9 thread_name 62  0|0 9 heartbeat|0 9 zone_end|done@146"},
        {OPEN_AT_9 "01 83 01 81  01 84 00 01 81 'x'  00 01 81 't'  0c | EVTS 01 00*23 00 00 0c",
         RESTATED "0 9 thread_name 74  0|0 9 heartbeat|1 0 heartbeat|done@142"},
        {OPEN_AT_9 "01 84 01 81  01 83 01 81  00 00  0c", "time-backward@52"},
        {OPEN_AT_9 "01 84 01 81  01 8a 01 81  00 00  0c", "time-backward@52"},
        {FIRST_EVENTS "2c 81 |" FIRST_EVENTS "0c", "0 1 heartbeat|time-backward@92"},
        {FIRST_EVENTS "01 82 |" FIRST_EVENTS "0c", "0 0 zone_start 62  0|depth-mismatch@92"},
    };
    FOR_EACH (example2, example, examples) {
        char chunks[1024], result[1024];
        snprintf(chunks, sizeof chunks, BLANK_HEAD TWO_SITES "%s", example->input);
        snprintf(result, sizeof result, BLANK_HEADER_LINE "%s", example->result);
        expect_file2(chunks, result);
    }
}

Test(decoder2, ends_of_zones_too_deep_to_restate_are_heartbeats)
{
    file2 file = spell_file2(BLANK_HEAD TWO_SITES "EVTS 00*4 02 04 00*18 00*3072 00 00  01 82 00*4 0c*8");
    const char *tail = strstr(transcribe_file2(file.bytes, file.size), "0 0 zone_start 62");
    const char *expected = "0 0 zone_start 62  0|0 0 zone_end|0 0 heartbeat|0 0 heartbeat|0 0 zone_end|";
    cr_assert(tail != NULL && strncmp(tail, expected, strlen(expected)) == 0);
}

Test(decoder2, sees_every_flipped_bit_and_every_cut)
{
    file2 file = spell_file2(BLANK_HEAD TWO_SITES FIRST_EVENTS "21 85 81 20 81 | DONE 01 83");
    cr_assert_not_null(strstr(transcribe_file2(file.bytes, file.size), "end|done"));
    for (size_t i = 0; i < file.size; i++) {
        cr_assert_null(strstr(transcribe_file2(file.bytes, i), "|end|"));
        for (int bit = 0; bit < 8; bit++) {
            file.bytes[i] ^= (uint8_t)(1 << bit);
            cr_assert_null(strstr(transcribe_file2(file.bytes, file.size), "done"));
            file.bytes[i] ^= (uint8_t)(1 << bit);
        }
    }
}

Test(decoder2, a_fault_sticks_and_a_checksum_can_be_left_to_the_caller)
{
    file2 input = spell_file2(BLANK_HEAD FIRST_EVENTS "0d");
    input.bytes[input.size - 1] ^= 1;
    tprof2_file file;
    tprof2_file_init(&file, NULL);
    tprof2_chunk chunk;
    for (int i = 0; i < 2; i++) {
        size_t offset = (size_t)file.offset;
        cr_assert_eq(
            tprof2_next_chunk(&file, input.bytes + offset, input.size - offset, TPROF_LAST_PIECE, &chunk),
            TPROF_OK);
        cr_assert_eq(tprof2_checksum_holds(&chunk, tprof2_fast_checksum), i == 0);
    }
    tprof2_decoder decoder = {0};
    tprof2_event event;
    tprof2_enter_chunk(&decoder, &chunk);
    cr_assert_eq(tprof2_decode(&decoder, &event), TPROF_RESERVED_ID);
    cr_assert_eq(tprof2_enter_chunk(&decoder, &chunk), TPROF_RESERVED_ID);
    tprof2_decoder deeper = {0};
    tprof2_enter_chunk(&deeper, &chunk);
    deeper.depth++;
    cr_assert_eq(tprof2_enter_chunk(&deeper, &chunk), TPROF_DEPTH_MISMATCH);
    cr_assert_eq(tprof2_decode(&deeper, &event), TPROF_DEPTH_MISMATCH);
    tprof2_leave_chunk(&file, &decoder);
    cr_assert_eq(tprof2_next_chunk(&file, "", 0, TPROF_LAST_PIECE, &chunk), TPROF_RESERVED_ID);
}

Test(decoder2, version_1_rejects_the_signature_at_once)
{
    tprof_decoder decoder;
    tprof_decoder_init(&decoder);
    tprof_decoder_feed(&decoder, TPROF2_SIGNATURE, TPROF2_SIGNATURE_SIZE, TPROF_MORE_FOLLOWS);
    tprof_event event;
    cr_assert(tprof_decode(&decoder, &event) == TPROF_RESERVED_ID && decoder.offset == 0);
    tprof_framing framing;
    tprof_framing_init(&framing);
    tprof_framing_feed(&framing, TPROF2_SIGNATURE, TPROF2_SIGNATURE_SIZE, TPROF_MORE_FOLLOWS);
    tprof_span span;
    cr_assert(tprof_next_span(&framing, &span) == TPROF_THREAD_INDEX && framing.offset == 0);
}

Test(decoder2, a_chunk_comes_as_soon_as_it_is_whole_and_a_glance_needs_less)
{
    file2 input = spell_file2(BLANK_HEAD "EVTS 07 00*7 09 00*7 05 00*7 00 00 0c");
    tprof2_file file;
    tprof2_file_init(&file, tprof2_plain_checksum);
    tprof2_chunk chunk;
    cr_assert_eq(tprof2_next_chunk(&file, input.bytes, input.size, TPROF_MORE_FOLLOWS, &chunk), TPROF_OK);
    cr_assert_eq(tprof2_glance(input.bytes + file.offset, TPROF2_GLANCE_SIZE, &chunk), TPROF_OK);
    cr_assert(chunk.thread == 7 && chunk.time == 9 && chunk.reach == 5);
    cr_assert_eq(chunk.size, input.size - file.offset);
}
