#include "spell.h"

#include <stdio.h>
#include <string.h>

enum { LEVELS = 3 };

static tprof_open_zone stack[LEVELS];
static tprof_name_copy names[LEVELS];
static tprof_zone_reader reader;

static void start_reading(const spelled *input, tprof_name_copy *copies, tprof_piece piece)
{
    tprof_zone_reader_init(&reader, stack, copies, LEVELS);
    tprof_decoder_feed(&reader.events.decoder, input->bytes, input->size, piece);
}

static void expect_zones(const char *listing, tprof_status status)
{
    transcript lines = {.size = 0};
    tprof_zone zone;
    while (tprof_next_zone(&reader, &zone) == TPROF_OK)
        transcript_add(&lines, tprof_list_zone(transcript_end(&lines), &zone));
    cr_assert_str_eq(lines.text, listing);
    expect_status(tprof_next_zone(&reader, &zone), status, listing);
}

typedef struct zones_case {
    const char *input;
    const char *zones; /* id, parent, level, start, duration, name */
    tprof_status status;
    uint64_t offset; /* of a fault */
} zones_case;

#define VARIABLE "04 02 80*5 03 01 'v'"

static const zones_case cases[] = {
    {"", "", TPROF_DONE, 0},
    {"21 81 03 01 'a' 21 82 03 01 'b' 22 83 01 03 01 'c' 02 22 84", "2 1 2 3 3 62|3 1 2 6 0 63|1 0 1 1 9 61|",
     TPROF_DONE, 0},
    {"02 22 81 01 03 01 'a' 02 02", "1 0 1 1 0 61|", TPROF_DONE, 0},
    {"01 " VARIABLE " 02 " VARIABLE, "1 0 1 0 0 |", TPROF_DONE, 0},
    {"01 23 81 01 'a' 02 01 43 80 80 01 'b' 02", "1 0 1 0 1 |2 0 1 1 0 62|", TPROF_DONE, 0},
    {"01 03 00 01 03 01 'b' 00 89 80*7", "2 1 2 0 9 62|1 0 1 0 9 |", TPROF_DONE, 0},
    {"01 03 01 'a' 22 81 21 81 03 01 'b' 23 85 00", "1 0 1 0 1 61|2 0 1 2 5 62|", TPROF_DONE, 0},
    {"01 03 01 'a' 23 82 00 22 01", "1 0 1 0 2 61|", TPROF_UNMARKED_GROUP, 7},
    {"21 81 03 01 'a' 21 01 03 01 'b'", "1 0 1 1 0 61|", TPROF_UNMARKED_GROUP, 5},
    {"21 81 09", "1 0 1 1 0 |", TPROF_RESERVED_ID, 2},
    {"01 01 01 01 03 01 'd' 02", "3 2 3 0 0 |2 1 2 0 0 |1 0 1 0 0 |", TPROF_TOO_DEEP, 3},
    {"01 01 01 01 09", "3 2 3 0 0 |2 1 2 0 0 |1 0 1 0 0 |", TPROF_TOO_DEEP, 3},
    {"01 03 00 01 03 00 01 03 00 01 03 00", "3 2 3 0 0 |2 1 2 0 0 |1 0 1 0 0 |", TPROF_TOO_DEEP, 9},
};

Test(zones, follow_the_rules_of_naming_and_closing_on_every_path)
{
    FOR_EACH (zones_case, test, cases) {
        for (int way = 0; way < 4; way++) {
            char text[256];
            snprintf(text, sizeof text, "%s%s", test->input, way & 1 ? PADDING : "");
            spelled input = spell(text);
            start_reading(&input, way & 2 ? names : NULL, TPROF_LAST_PIECE);
            expect_zones(test->zones, test->status);
            cr_assert_eq(reader.events.decoder.offset,
                         test->status == TPROF_DONE ? input.size : test->offset);
        }
    }
}

Test(zones, know_their_place_in_the_input)
{
    spelled input = spell("02 21 81 03 01 'a' 22 81 01");
    start_reading(&input, NULL, TPROF_LAST_PIECE);
    tprof_zone zone;
    tprof_next_zone(&reader, &zone);
    cr_assert(zone.offset == 1 && zone.end_offset == 8 && zone.name == input.bytes + 5);
    tprof_next_zone(&reader, &zone);
    cr_assert(zone.offset == 8 && zone.end_offset == 9 && zone.name == NULL);
}

Test(zones, stay_open_and_keep_their_names_while_more_may_follow)
{
    spelled input = spell("01 03 01 'a' 01 03 02 'b'");
    start_reading(&input, names, TPROF_MORE_FOLLOWS);
    expect_zones("", TPROF_NEED_INPUT);
    cr_assert_eq(reader.depth, 1);
    input = spell("'c' 22 81" PADDING);
    tprof_decoder_feed(&reader.events.decoder, input.bytes, input.size, TPROF_LAST_PIECE);
    expect_zones("2 1 2 0 1 6263|1 0 1 0 1 61|", TPROF_DONE);
}

Test(zones, with_no_room_for_names_refuse_a_name_that_spans_pieces)
{
    spelled input = spell("02 01 03 02 'a'");
    start_reading(&input, NULL, TPROF_MORE_FOLLOWS);
    expect_zones("", TPROF_NEED_INPUT);
    tprof_decoder_feed(&reader.events.decoder, "b", 1, TPROF_LAST_PIECE);
    expect_zones("", TPROF_MISUSE);
    cr_assert_eq(reader.events.decoder.offset, 1);
}

Test(zones, are_closed_when_their_decoder_is_stopped)
{
    spelled input = spell("01 03 01 'a' 21 82");
    start_reading(&input, NULL, TPROF_MORE_FOLLOWS);
    expect_zones("", TPROF_NEED_INPUT);
    tprof_decoder_stop(&reader.events.decoder, TPROF_DONE);
    expect_zones("2 1 2 2 0 |1 0 1 0 2 61|", TPROF_DONE);
}

Test(zones, and_events_come_alike_from_the_functions_that_other_languages_call)
{
    spelled input = spell("21 81 03 01 'a' 22 84" PADDING);
    start_reading(&input, NULL, TPROF_LAST_PIECE);
    tprof_decoder decoder = reader.events.decoder;
    tprof_event event;
    cr_assert_eq((tprof_decode)(&decoder, &event), TPROF_OK);
    cr_assert(event.id == TPROF_ZONE_START && event.time == 1);
    cr_assert((tprof_decode)(&decoder, &event) == TPROF_OK && event.id == TPROF_INFO);
    tprof_named_reader named = reader.events;
    cr_assert((tprof_next_named)(&named, &event) == TPROF_OK && event.text[0] == 'a');
    tprof_zone zone;
    cr_assert_eq((tprof_next_zone)(&reader, &zone), TPROF_OK);
    cr_assert(zone.start == 1 && zone.duration == 4 && zone.name[0] == 'a');
}
