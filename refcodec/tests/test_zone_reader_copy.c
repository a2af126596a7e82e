#include "spell.h"
#include <criterion/criterion.h>
#include <string.h>
#include <tprof/tprof.h>

/* An unnamed zone holds "a", which holds "b" and then "c". */
static const uint8_t stream[] = {0x01, 0x01, 0x03, 1, 'a', 0x01, 0x03, 1,   'b',
                                 0x02, 0x01, 0x03, 1, 'c', 0x02, 0x02, 0x02};

static void expect_zone(tprof_zone_reader *reader, uint64_t id, const char *name)
{
    tprof_zone zone;
    cr_assert_eq(tprof_next_zone(reader, &zone), TPROF_OK);
    cr_assert_eq(zone.id, id);
    cr_assert_eq(zone.name_size, name != NULL);
    cr_assert(name == NULL ? zone.name == NULL : zone.name[0] == (uint8_t)name[0]);
}

static void read_first_zone(tprof_zone_reader *reader, tprof_open_zone *stack, tprof_name_copy *names)
{
    tprof_zone_reader_init(reader, stack, names, 3);
    tprof_decoder_feed(&reader->events.decoder, stream, sizeof stream, TPROF_LAST_PIECE);
    expect_zone(reader, 3, "b");
}

static void expect_other_zones(tprof_zone_reader *reader)
{
    expect_zone(reader, 4, "c");
    expect_zone(reader, 2, "a");
    expect_zone(reader, 1, NULL);
    cr_assert_eq(tprof_next_zone(reader, &(tprof_zone){0}), TPROF_DONE);
}

Test(zone_reader_copy, outlives_the_memory_of_the_original)
{
    for (int copies_names = 0; copies_names < 2; copies_names++) {
        tprof_open_zone stack[3], other_stack[3];
        tprof_name_copy names[3], other_names[3];
        tprof_zone_reader reader, copy;
        read_first_zone(&reader, stack, copies_names ? names : NULL);
        cr_assert_eq(
            tprof_zone_reader_copy(&copy, &reader, other_stack, copies_names ? other_names : NULL, 3),
            TPROF_OK);
        expect_other_zones(&reader);
        memset(stack, 0, sizeof stack);
        memset(names, 0, sizeof names);
        expect_other_zones(&copy);
    }
}

Test(zone_reader_copy, moves_a_reader_unless_the_new_memory_will_not_do)
{
    tprof_open_zone stack[3], other_stack[8];
    tprof_name_copy names[3], other_names[8];
    tprof_zone_reader reader;
    read_first_zone(&reader, stack, names);
    cr_assert_eq(tprof_zone_reader_copy(&reader, &reader, other_stack, other_names, 1), TPROF_TOO_DEEP);
    cr_assert_eq(tprof_zone_reader_copy(&reader, &reader, other_stack, NULL, 8), TPROF_MISUSE);
    cr_assert_eq(reader.stack, stack);
    cr_assert_eq(tprof_zone_reader_copy(&reader, &reader, other_stack, other_names, 8), TPROF_OK);
    memset(names, 0, sizeof names);
    expect_other_zones(&reader);
}

Test(zone_reader_copy, keeps_to_the_memory_that_it_was_given)
{
    tprof_open_zone stack[3], exact_stack[2], other_stack[3];
    tprof_name_copy names[3], exact_names[2], other_names[3];
    tprof_zone_reader reader, copy;
    read_first_zone(&reader, stack, names);
    cr_assert_eq(tprof_zone_reader_copy(&copy, &reader, exact_stack, exact_names, 2), TPROF_OK);
    expect_zone(&copy, 2, "a");
    cr_assert_eq(copy.events.decoder.status, TPROF_TOO_DEEP);

    tprof_zone zone = {0};
    cr_assert_eq(tprof_zone_reader_copy(&copy, &reader, other_stack, other_names, 3), TPROF_OK);
    tprof_next_zone(&copy, &zone);
    cr_assert_eq(zone.name, other_names[2].bytes);
}

Test(zone_reader_copy, keeps_to_the_size_of_its_own_stack)
{
    spelled input = spell("01 03 01 'a' 02  01 03 01 'b' 01 03 01 'c' 02 02" PADDING);
    tprof_open_zone large[2], small[1];
    tprof_zone_reader moved;
    memset(&moved, 0xff, sizeof moved);
    tprof_zone_reader_init(&moved, large, NULL, 2);
    tprof_decoder_feed(&moved.events.decoder, input.bytes, input.size, TPROF_LAST_PIECE);
    tprof_zone zone;
    cr_assert_eq(tprof_next_zone(&moved, &zone), TPROF_OK);
    cr_assert_eq(tprof_zone_reader_copy(&moved, &moved, small, NULL, 1), TPROF_OK);
    cr_assert(tprof_next_zone(&moved, &zone) == TPROF_OK && zone.name[0] == 'b');
    cr_assert_eq(tprof_next_zone(&moved, &zone), TPROF_TOO_DEEP);
}
