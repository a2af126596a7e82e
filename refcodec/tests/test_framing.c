#include "pieces.h"
#include "spell.h"

typedef struct framing_case {
    const char *input;
    const char *events; /* thread and offset, then the event */
    tprof_status status;
    uint64_t offset;
} framing_case;

#define CHUNK(thread, size) " " thread " 00*3 " size " 00*3 "

static const framing_case cases[] = {
    {"", "", TPROF_DONE, 0},
    {CHUNK("01", "02") "22 85" CHUNK("00", "01") "01" CHUNK("01", "02") "22 81",
     "1 8 5 zone_end |0 18 0 zone_start |1 27 6 zone_end |", TPROF_DONE, 29},
    {"ff 03 00 00 01 00*3 02", "1023 8 0 zone_end |", TPROF_DONE, 9},
    {"00 04", "", TPROF_THREAD_INDEX, 0},
    {CHUNK("00", "01") "02 00*3 80", "0 8 0 zone_end |", TPROF_THREAD_INDEX, 9},
    {CHUNK("01", "00"), "", TPROF_EMPTY_CHUNK, 0},
    {"00*20 01", "", TPROF_EMPTY_CHUNK, 0},
    {CHUNK("00", "01") "02 00*3", "0 8 0 zone_end |", TPROF_ZERO_TAIL, 9},
    {"00*20", "", TPROF_ZERO_TAIL, 0},
    {"01 00*3 01", "", TPROF_TRUNCATED_CHUNK, 0},
    {CHUNK("00", "01"), "", TPROF_TRUNCATED_CHUNK, 8},
    {"00*4 ff*4 02 42 81", "0 8 0 zone_end |", TPROF_TRUNCATED_CHUNK, 9},
    {CHUNK("00", "02") "02 22" CHUNK("00", "01") "81", "0 8 0 zone_end |", TPROF_SPLIT_EVENT, 9},
    {CHUNK("00", "01") "00", "", TPROF_SPLIT_EVENT, 8},
    {CHUNK("00", "02") "00 80", "", TPROF_SPLIT_EVENT, 8},
    {CHUNK("00", "09") "00 00", "", TPROF_UNMARKED_GROUP, 8},
    {CHUNK("00", "09") "02 05", "0 8 0 zone_end |", TPROF_RESERVED_ID, 9},
    {CHUNK("00", "02") "22 81" CHUNK("00", "09") "00 80*8", "0 8 1 zone_end |", TPROF_TIME_BACKWARD, 18},
};

static tprof_framing framing_of(const spelled *input, tprof_piece piece)
{
    tprof_framing framing;
    tprof_framing_init(&framing);
    tprof_framing_feed(&framing, input->bytes, input->size, piece);
    return framing;
}

static void list_span(transcript *lines, const tprof_span *span, tprof_decoder *decoder)
{
    for (tprof_event event; tprof_decode(decoder, &event) == TPROF_OK;) {
        char *at = tprof_list_decimal(transcript_end(lines), span->thread);
        *at++ = ' ';
        at = tprof_list_decimal(at, event.offset);
        *at++ = ' ';
        transcript_add(lines, tprof_list_event(at, &event));
    }
}

Test(framing, delivers_whole_events_and_places_each_fault)
{
    FOR_EACH (framing_case, test, cases) {
        spelled input = spell(test->input);
        tprof_framing framing = framing_of(&input, TPROF_LAST_PIECE);
        tprof_decoder decoders[2];
        tprof_decoder_init(&decoders[0]);
        tprof_decoder_init(&decoders[1]);
        transcript lines = {.size = 0};
        tprof_span span;
        while (tprof_next_span(&framing, &span) == TPROF_OK) {
            tprof_framing_deliver(&framing, &span, &decoders[span.thread % 2]);
            list_span(&lines, &span, &decoders[span.thread % 2]);
        }
        cr_assert_str_eq(lines.text, test->events);
        expect_status(tprof_next_span(&framing, &span), test->status, test->input);
        cr_assert_eq(framing.offset, test->offset, "%s", test->input);
    }
}

Test(framing, gives_the_same_in_pieces_of_any_size)
{
    FOR_EACH (framing_case, test, cases) {
        spelled input = spell(test->input);
        for (size_t size = 1; size < input.size; size++)
            cr_assert(reads_alike_in_pieces(READ_THREADS, input.bytes, input.size,
                                            (piece_plan){&size, 1, size % 2}),
                      "%s", test->input);
    }
}

Test(framing, skips_a_span_that_is_not_delivered)
{
    spelled input = spell(CHUNK("07", "02") "1f 1f" CHUNK("08", "02") "1f");
    tprof_framing framing = framing_of(&input, TPROF_MORE_FOLLOWS);
    tprof_span span;
    tprof_next_span(&framing, &span);
    cr_assert_eq(tprof_next_span(&framing, &span), TPROF_OK);
    cr_assert(span.thread == 8 && span.opens_chunk && span.offset == 18 && span.size == 1);
    cr_assert_eq(tprof_next_span(&framing, &span), TPROF_NEED_INPUT);
    tprof_framing_feed(&framing, "\x1f", 1, TPROF_LAST_PIECE);
    cr_assert_eq(tprof_next_span(&framing, &span), TPROF_OK);
    cr_assert(span.thread == 8 && !span.opens_chunk && span.offset == 19);
    cr_assert_eq(tprof_next_span(&framing, &span), TPROF_DONE);
}

Test(framing, takes_a_piece_out_of_turn_for_misuse)
{
    for (int has_unread = 0; has_unread < 2; has_unread++) {
        spelled input = spell(has_unread ? "01" : "");
        tprof_framing framing = framing_of(&input, has_unread ? TPROF_MORE_FOLLOWS : TPROF_LAST_PIECE);
        tprof_framing_feed(&framing, "", 0, TPROF_LAST_PIECE);
        cr_assert_eq(tprof_next_span(&framing, &(tprof_span){0}), TPROF_MISUSE);
    }
}

Test(framing, keeps_its_fault_when_it_is_fed_again)
{
    spelled input = spell("00 04 00");
    tprof_framing framing = framing_of(&input, TPROF_LAST_PIECE);
    cr_assert_eq(tprof_next_span(&framing, &(tprof_span){0}), TPROF_THREAD_INDEX);
    tprof_framing_feed(&framing, "", 0, TPROF_LAST_PIECE);
    cr_assert_eq(tprof_next_span(&framing, &(tprof_span){0}), TPROF_THREAD_INDEX);
}

Test(framing, writes_a_little_endian_header)
{
    uint8_t header[TPROF_CHUNK_HEADER_SIZE];
    tprof_write_chunk_header(header, 0x302, 0x87654321);
    expect_bytes(header, sizeof header, "02 03 00 00 21 43 65 87");
}
