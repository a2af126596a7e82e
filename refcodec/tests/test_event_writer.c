#include "spell.h"

#include <string.h>

typedef struct writer_case {
    const char *listing; /* with "|" for line ends */
    tprof_status status;
    const char *written;
} writer_case;

static const writer_case cases[] = {
    {"", TPROF_OK, ""},
    {"1\tzone_start|1\tinfo\t61|2\tuint\t1|2\tinfo\t62|2\tzone_end|3\tcheckpoint", TPROF_OK,
     "21 81 03 01 'a'  24 81 02 80 80 80 88 80 03 01 'b'  02  00 83 80*7"},
    {"0\tinfo\t61|0\tcheckpoint", TPROF_NAMES_NOTHING, ""},
    {"0\tzone_start|1\tinfo\t61|0\tinfo\t61", TPROF_NAMES_NOTHING, ""},
    {"0\tzone_start|0\tinfo\t61|0\tinfo\t61", TPROF_NAMES_NOTHING, "01 03 01 'a'"},
    {"0\tzone_start", TPROF_BAD_NAME, ""},
    {"0\tint\t0|0\tcheckpoint", TPROF_BAD_NAME, ""},
    {"0\tzone_start|0\tinfo\t", TPROF_BAD_NAME, ""},
    {"0\tzone_end", TPROF_NO_OPEN_ZONE, ""},
};

Test(event_writer, joins_each_event_to_its_name_or_refuses)
{
    FOR_EACH (writer_case, test, cases) {
        uint8_t buffer[64];
        tprof_event_writer writer;
        tprof_event_writer_init(&writer, buffer, sizeof buffer);
        char listing[128], *rest = listing;
        memcpy(listing, test->listing, strlen(test->listing) + 1);
        for (char *line; (line = strsep(&rest, "|")) != NULL && *line != '\0';) {
            tprof_event event;
            cr_assert_null(tprof_parse_event(line, strlen(line), &event));
            tprof_status answer = tprof_write_event(&writer, &event);
            cr_assert_eq(answer, writer.encoder.status);
        }
        expect_status(tprof_event_writer_finish(&writer), test->status, test->listing);
        expect_bytes(buffer, writer.encoder.used, test->written);
    }
}

Test(event_writer, takes_the_same_event_again_after_a_full_buffer)
{
    uint8_t buffer[4];
    tprof_event_writer writer;
    tprof_event_writer_init(&writer, buffer, 3);
    tprof_event name = {.id = TPROF_INFO, .text = (const uint8_t *)"a", .text_size = 1};
    cr_assert_eq(tprof_write_event(&writer, &(tprof_event){.id = TPROF_ZONE_START}), TPROF_OK);
    cr_assert_eq(tprof_write_event(&writer, &name), TPROF_FULL);
    tprof_encoder_continue_in(&writer.encoder, buffer, sizeof buffer);
    cr_assert_eq(tprof_write_event(&writer, &name), TPROF_OK);
    expect_bytes(buffer, writer.encoder.used, "01 03 01 'a'");
}
