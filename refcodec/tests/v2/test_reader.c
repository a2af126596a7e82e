#include "file.h"

#include <stdio.h>
#include <string.h>

/* Thread 7 opens "a" and "x", and thread 2 has "b" and then opens "a". Thread 7 then ends "x". */
#define TWO_THREADS                                                                                          \
    BLANK_HEAD TWO_SITES "EVTS 07 00*23 00 00  21 81 81  24 81 00 01 81 'x' |"                               \
                         "EVTS 02 00*23 00 00  0c  21 83 82  20 84  21 81 81  2c 82  0c*8 |"                 \
                         "EVTS 07 00*3 02 00*3 05 00*15  01 81 01 81  01 82 00 01 81 'x'  00 00  20 81"

/* Each zone as "thread level start duration name", with a "?" if it is unfinished, and then the status. */
static const char *zones_of(const char *chunks, size_t site_room, size_t thread_room, size_t max_depth)
{
    static char text[1024];
    char *at = text;
    file2 file = spell_file2(chunks);
    tprof2_site sites[2];
    tprof2_thread threads[2];
    tprof2_begun_zone stacks[2 * 3];
    tprof2_reader reader;
    tprof2_reader_init(&reader, file.bytes, file.size, sites, site_room, threads, thread_room);
    tprof2_zone_reader zones;
    tprof2_zone_reader_init(&zones, &reader, stacks, max_depth);
    tprof2_zone zone;
    tprof_status status;
    while ((status = (tprof2_next_zone)(&zones, &zone)) == TPROF_OK) {
        tprof2_text name = tprof2_site_of(&reader, zone.name).name;
        at += sprintf(at, "%u %u %u %u %.*s%s|", (unsigned)zone.thread, (unsigned)zone.level,
                      (unsigned)zone.start, (unsigned)zone.duration, (int)name.size, (const char *)name.bytes,
                      zone.is_unfinished ? "?" : "");
    }
    sprintf(at, "%s", tprof2_describe_status(status)->name);
    return text;
}

Test(reader2, pairs_zones_within_each_thread)
{
    cr_assert_str_eq(zones_of(TWO_THREADS, 2, 2, 3), "2 1 3 4 b|7 2 2 4 x|2 1 8 2 a?|7 1 1 5 a?|done");
    cr_assert_str_eq(zones_of(TWO_THREADS, 2, 2, 2), "2 1 3 4 b|7 2 2 4 x|2 1 8 2 a?|7 1 1 5 a?|done");
}

Test(reader2, gives_the_open_zones_before_a_fault_or_a_limit)
{
    cr_assert_str_eq(zones_of(TWO_THREADS " 2d 89", 2, 2, 3),
                     "2 1 3 4 b|7 2 2 4 x|2 1 8 2 a?|7 1 1 5 a?|reserved-id");
    cr_assert_str_eq(zones_of(TWO_THREADS, 2, 2, 1), "7 1 1 1 a?|too-deep");
    cr_assert_str_eq(zones_of(TWO_THREADS, 2, 1, 3), "7 2 2 0 x?|7 1 1 1 a?|full");
    cr_assert_str_eq(zones_of(TWO_THREADS, 1, 2, 3), "full");
}

Test(reader2, empty_input_has_no_signature)
{
    tprof2_reader reader;
    tprof2_reader_init(&reader, NULL, 0, NULL, 0, NULL, 0);
    tprof2_event event;
    cr_assert_eq((tprof2_next_event)(&reader, &event), TPROF_BAD_SIGNATURE);
}

Test(listing2, each_line_parses_and_prints_as_it_was)
{
    static const char *const lines[] = {
        "header\t70\t1\t2\t3\t18446744073709551615\n",
        "4294967295\t18446744073709551615\tzone_start\t00ff\t66\t7\n",
        "0\t1\tzone_end\n",
        "0\t1\tspan\t\t\t0\t5\n",
        "0\t1\tint\t61\t\t0\t-9223372036854775808\n",
        "0\t1\tint\t61\t\t0\t9223372036854775807\n",
        "0\t1\tfloat\t61\t\t0\t7fc00001\n",
        "0\t1\tdouble\t61\t\t0\tfff0000000000001\n",
        "0\t1\tdropped\t2\t3\n",
    };
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        char text[256], printed[512];
        tprof2_line line;
        cr_assert_null(tprof2_parse_line(text, (size_t)sprintf(text, "%s", lines[i]), &line));
        *(line.kind == TPROF2_HEADER_LINE
              ? tprof2_list_header(printed, &line.header)
              : tprof2_list_event(printed, line.thread, &line.event, &line.site)) = '\0';
        cr_assert_str_eq(printed, lines[i]);
    }
}

Test(listing2, malformed_lines_are_refused)
{
    static const char *const lines[] = {"",
                                        "end\t1",
                                        "header\t7\t0\t0\t0\t0",
                                        "header\t\t0\t0\t0",
                                        "4294967296\t0\tzone_end",
                                        "0\tx\tzone_end",
                                        "0\t0\tinfo",
                                        "0\t0\tzone_end\t1",
                                        "0\t0\tmark\t61",
                                        "0\t0\tdropped",
                                        "0\t0\twait\t-1",
                                        "0\t0\tint\t61\t\t0\t9223372036854775808",
                                        "0\t0\tdouble\t61\t\t0\t3f800000"};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        char text[256];
        tprof2_line line;
        cr_assert_not_null(tprof2_parse_line(text, (size_t)sprintf(text, "%s", lines[i]), &line), "%s",
                           lines[i]);
    }
}
