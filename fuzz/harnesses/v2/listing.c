/* Version 2's listing round-trips: a line that parses prints as it was spelled, within the room that the
 * header promises, and that print parses to the same.
 *
 * Seeds: vectors/golden2 .events2.tsv
 * Dictionary: listing2
 * Longest: 300
 */
#include "fuzz/support/lines.h"
#include "fuzz/support/v2/subject.h"

#include <stdlib.h>
#include <string.h>
#include <tprof/listing2.h>

static char *print_line(char *at, const tprof2_line *line)
{
    if (line->kind == TPROF2_HEADER_LINE)
        return tprof2_list_header(at, &line->header);
    if (line->kind == TPROF2_EVENT_LINE)
        return tprof2_list_event(at, line->thread, &line->event, &line->site);
    return stpcpy(at, TPROF2_END_LINE);
}

static void check_print(const tprof2_line *line, const uint8_t *text, size_t size)
{
    char *printed = malloc(TPROF2_LINE_ROOM + 2 * (line->header.process_name.size + line->site.name.size +
                                                   line->site.file.size));
    size_t printed_size = (size_t)(print_line(printed, line) - printed);
    REQUIRE(spell_the_same(printed, printed_size, text, size));
    tprof2_line again = {0};
    REQUIRE(tprof2_parse_line(printed, printed_size, &again) == NULL && again.kind == line->kind);
    REQUIRE(same_header(&again.header, &line->header));
    REQUIRE(same_record(&(record2){again.thread, again.event}, &(record2){line->thread, line->event}));
    REQUIRE(same_text(again.site.file, line->site.file) && again.site.line == line->site.line);
    free(printed);
}

static bool check_line(const uint8_t *text, size_t size)
{
    char *copy = (char *)exact_copy(text, size);
    tprof2_line line = {0};
    bool parses = tprof2_parse_line(copy, size, &line) == NULL;
    if (parses)
        check_print(&line, text, size);
    free(copy);
    return parses;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_lines(data, size, check_line);
    return 0;
}
