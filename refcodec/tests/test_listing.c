#include "spell.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct line_case {
    const char *line;
    const char *expected; /* how it prints, or a word of the complaint */
} line_case;

static const line_case good_lines[] = {
    {"0\tcheckpoint\t\n", "0 checkpoint |"},
    {"18446744073709551615\tzone_start\r\n", "18446744073709551615 zone_start |"},
    {"007\tzone_end", "7 zone_end |"},
    {"1\tinfo", "1 info |"},
    {"1\tinfo\t00fF9a\r\n", "1 info 00ff9a|"},
    {"1\tint\t-2147483648", "1 int -2147483648|"},
    {"1\tint\t2147483647", "1 int 2147483647|"},
    {"1\tuint\t4294967295", "1 uint 4294967295|"},
    {"1\tfloat\t7FC00001", "1 float 7fc00001|"},
};

static const line_case bad_lines[] = {
    {"", "time"},
    {"-1\tzone_end", "time"},
    {"1 zone_end", "time"},
    {"18446744073709551616\tzone_end", "time"},
    {"1", "kind"},
    {"1\tzone", "kind"},
    {"1\tzone_ends", "kind"},
    {"1\tzone_end\t0", "payload"},
    {"1\tinfo\t616", "hex"},
    {"1\tinfo\t6g", "hex"},
    {"1\tinfo\t:1", "hex"},
    {"1\tint\t2147483648", "an int"},
    {"1\tint\t-2147483649", "an int"},
    {"1\tint\t-", "an int"},
    {"1\tint", "an int"},
    {"1\tuint\t4294967296", "a uint"},
    {"1\tuint\t-1", "a uint"},
    {"1\tfloat\t3.14", "a float"},
    {"1\tfloat\t3.141592", "a float"},
};

static const char *parse(const char *text, tprof_event *event)
{
    static char line[64];
    return tprof_parse_event(line, (size_t)snprintf(line, sizeof line, "%s", text), event);
}

Test(listing, parses_every_allowed_spelling_and_prints_the_exact_one)
{
    FOR_EACH (line_case, test, good_lines) {
        tprof_event event;
        cr_assert_null(parse(test->line, &event), "%s", test->line);
        transcript lines = {.size = 0};
        transcript_add(&lines, tprof_list_event(transcript_end(&lines), &event));
        cr_assert_str_eq(lines.text, test->expected);
    }
}

Test(listing, says_what_is_wrong_with_a_line)
{
    FOR_EACH (line_case, test, bad_lines) {
        const char *complaint = parse(test->line, &(tprof_event){0});
        cr_assert(complaint != NULL && strstr(complaint, test->expected) != NULL, "%s", test->line);
    }
}

Test(listing, prints_numbers_as_printf_does)
{
    for (uint64_t power = 1, digits = 1; digits <= 20; power *= 10, digits++) {
        const uint64_t numbers[] = {power - 1, power, power + 1, UINT64_MAX / power};
        FOR_EACH (uint64_t, number, numbers) {
            char ours[TPROF_MAX_DECIMAL], expected[TPROF_MAX_DECIMAL];
            *tprof_list_decimal(ours, *number) = '\0';
            snprintf(expected, sizeof expected, "%" PRIu64, *number);
            cr_assert_str_eq(ours, expected);
        }
    }
}

Test(listing, fits_its_longest_line_in_the_stated_room)
{
    spelled name = spell("ff*255");
    tprof_zone zone = {UINT64_MAX, UINT64_MAX, SIZE_MAX, UINT64_MAX, UINT64_MAX, name.bytes, name.size, 0, 0};
    char line[TPROF_MAX_LINE];
    char *end = tprof_list_zone(line, &zone);
    cr_assert_leq(end - line, TPROF_MAX_LINE);
    cr_assert_arr_eq(end - 5, "ffff\n", 5);
}
