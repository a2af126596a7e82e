/* The listing round-trips: a line that parses says what its event prints as, but for the liberties that
 * the annex allows, and that print parses to the same event.
 *
 * Seeds: vectors/golden .events.tsv
 * Dictionary: listing
 * Longest: 600
 */
#include "fuzz/support/lines.h"

#include <stdlib.h>
#include <tprof/listing.h>

static void expect_same_event(char *line, size_t size, const tprof_event *event)
{
    tprof_event again;
    REQUIRE(tprof_parse_event(line, size, &again) == NULL);
    REQUIRE(again.id == event->id && again.time == event->time);
    if (event->id == TPROF_INFO)
        REQUIRE(same_bytes(again.text, again.text_size, event->text, event->text_size));
    if (event->id == TPROF_VARIABLE)
        REQUIRE(again.type == event->type && again.bits == event->bits);
}

static void check_print(const tprof_event *event, const uint8_t *line, size_t size)
{
    size_t name_size = event->id == TPROF_INFO ? event->text_size : 0;
    char *printed =
        malloc(TPROF_MAX_LINE + (name_size > TPROF_MAX_NAME ? 2 * (name_size - TPROF_MAX_NAME) : 0));
    size_t printed_size = (size_t)(tprof_list_event(printed, event) - printed);
    REQUIRE(spell_the_same(printed, printed_size, line, size));
    expect_same_event(printed, printed_size, event);
    free(printed);
}

static bool check_line(const uint8_t *line, size_t size)
{
    char *copy = (char *)exact_copy(line, size);
    tprof_event event;
    bool parses = tprof_parse_event(copy, size, &event) == NULL;
    if (parses)
        check_print(&event, line, size);
    free(copy);
    return parses;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_lines(data, size, check_line);
    return 0;
}
