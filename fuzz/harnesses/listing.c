/* The listing round-trips: a line that parses says what its event prints as, but for the liberties that
 * the annex allows, and that print parses to the same event.
 *
 * Seeds: vectors/golden .events.tsv
 * Dictionary: listing
 * Longest: 600
 */
#include "fuzz/harness.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <tprof/listing.h>

/* Drops what two spellings of a line may differ in, and more: case, zeros, signs and white space. */
static size_t keep_essence(uint8_t *line, size_t size)
{
    size_t kept = 0;
    for (size_t i = 0; i < size; i++)
        if (line[i] != '0' && line[i] != '-' && !isspace(line[i]))
            line[kept++] = (uint8_t)tolower(line[i]);
    return kept;
}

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
    uint8_t *ours = exact_copy(printed, printed_size), *theirs = exact_copy(line, size);
    REQUIRE(same_bytes(ours, keep_essence(ours, printed_size), theirs, keep_essence(theirs, size)));
    expect_same_event(printed, printed_size, event);
    free(theirs);
    free(ours);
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
    for (size_t length = 0; size > 0; data += length, size -= length) {
        const uint8_t *end = memchr(data, '\n', size);
        length = end != NULL ? (size_t)(end + 1 - data) : size;
        if (!check_line(data, length))
            break;
    }
    return 0;
}
