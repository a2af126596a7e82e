/* The naming rule, and the variable reader that stands on it. */
#include "spell.h"

static tprof_named_reader reader_of(const spelled *input, tprof_piece piece)
{
    tprof_named_reader reader;
    tprof_named_reader_init(&reader);
    tprof_decoder_feed(&reader.decoder, input->bytes, input->size, piece);
    return reader;
}

/* A NULL name is none at all. */
static void expect_named(tprof_named_reader *reader, tprof_event_id id, const char *name)
{
    tprof_event event = {.text_size = 1};
    cr_assert_eq(tprof_next_named(reader, &event), TPROF_OK);
    cr_assert_eq(event.id, id);
    if (name != NULL)
        expect_bytes(event.text, event.text_size, name);
    if (tprof_takes_name(id))
        cr_assert(name != NULL ? event.text != NULL : event.text == NULL && event.text_size == 0);
}

Test(named, joins_only_an_info_that_follows_at_once)
{
    spelled input =
        spell("01 03 01 'a' 03 01 'b'  01 23 80 00  01 23 81 01 'c'  01  02 03 01 'd'  04 01 80*5  01 05");
    tprof_named_reader reader = reader_of(&input, TPROF_LAST_PIECE);
    expect_named(&reader, TPROF_ZONE_START, "'a'");
    expect_named(&reader, TPROF_INFO, "'b'");
    expect_named(&reader, TPROF_ZONE_START, "");
    expect_named(&reader, TPROF_ZONE_START, NULL);
    expect_named(&reader, TPROF_INFO, "'c'");
    expect_named(&reader, TPROF_ZONE_START, NULL);
    expect_named(&reader, TPROF_ZONE_END, NULL);
    expect_named(&reader, TPROF_INFO, "'d'");
    expect_named(&reader, TPROF_VARIABLE, NULL);
    expect_named(&reader, TPROF_ZONE_START, NULL);
    cr_assert_eq(tprof_next_named(&reader, &(tprof_event){0}), TPROF_RESERVED_ID);
}

Test(named, waits_for_a_name_in_the_next_piece)
{
    spelled input = spell("01");
    tprof_named_reader reader = reader_of(&input, TPROF_MORE_FOLLOWS);
    cr_assert_eq(tprof_next_named(&reader, &(tprof_event){0}), TPROF_NEED_INPUT);
    tprof_decoder_feed(&reader.decoder, "\003\001a", 3, TPROF_LAST_PIECE);
    expect_named(&reader, TPROF_ZONE_START, "'a'");
    cr_assert_eq(tprof_next_named(&reader, &(tprof_event){0}), TPROF_DONE);
}

#define ONE "02 80 80 80 88 80"

typedef struct variables_case {
    const char *input, *variables;
    tprof_status status;
} variables_case;

static const variables_case cases[] = {
    {"24 85 " ONE " 03 01 'v'", "5 76 uint 1|", TPROF_DONE},
    {"01 03 01 'z' 04 " ONE " 03 01 'v' 02" PADDING, "0 76 uint 1|", TPROF_DONE},
    {"04 " ONE " 03 00 03 01 'v'", "0  uint 1|", TPROF_DONE},
    {"04 " ONE " 04 " ONE " 23 81 01 'v' 04 " ONE, "", TPROF_DONE},
    {"04 " ONE " 01 03 01 'z'" PADDING, "", TPROF_DONE},
    {"04 " ONE " 03 01 'v' 04 " ONE " 03 02 'w'", "0 76 uint 1|", TPROF_TRUNCATED},
};

Test(variables, are_delivered_once_and_only_with_a_name)
{
    FOR_EACH (variables_case, test, cases) {
        spelled input = spell(test->input);
        tprof_named_reader reader = reader_of(&input, TPROF_LAST_PIECE);
        transcript lines = {.size = 0};
        tprof_variable variable;
        while (tprof_next_variable(&reader, &variable) == TPROF_OK)
            transcript_add(&lines, tprof_list_variable(transcript_end(&lines), &variable));
        cr_assert_str_eq(lines.text, test->variables);
        expect_status(tprof_next_variable(&reader, &variable), test->status, test->input);
    }
}

Test(variables, can_be_read_as_their_type)
{
    spelled input = spell("04 01 ff ff ff f7 8f 03 00  04 03 c0 90 d5 9f 8c 03 00");
    tprof_named_reader reader = reader_of(&input, TPROF_LAST_PIECE);
    tprof_variable variable;
    tprof_next_variable(&reader, &variable);
    cr_assert_eq(variable.value.as_int, -2);
    tprof_next_variable(&reader, &variable);
    cr_assert_eq(variable.value.as_float, (float)3.14);
}

Test(named, a_run_takes_starts_with_their_names_and_ends_until_something_else_comes)
{
    spelled input = spell("02 21 85 03 02 'ab' 22 81 04 " ONE PADDING);
    tprof_named_reader reader = reader_of(&input, TPROF_LAST_PIECE);
    expect_named(&reader, TPROF_ZONE_END, NULL);
    tprof_run run = tprof_begin_run(&reader.decoder);
    tprof_event event = {0};
    cr_assert(tprof_run_named(&run, &event) && event.id == TPROF_ZONE_START && event.time == 5);
    expect_bytes(event.text, event.text_size, "'ab'");
    cr_assert(tprof_run_named(&run, &event) && event.id == TPROF_ZONE_END && event.time == 6);
    cr_assert_not(tprof_run_named(&run, &event));
    tprof_end_run(&reader.decoder, &run);
    cr_assert(reader.decoder.offset == 9 && reader.decoder.time == 6);
    cr_assert(tprof_next_named(&reader, &event) == TPROF_OK && event.id == TPROF_VARIABLE);
}
