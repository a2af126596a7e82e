// The headers compile as C++, and their functions link from it.
#include <criterion/criterion.h>
#include <string>
#include <tprof/tprof.h>
#include <vector>

Test(from_cpp, writes_and_reads_a_stream)
{
    std::vector<uint8_t> bytes(64);
    tprof_encoder encoder;
    tprof_encoder_init(&encoder, bytes.data(), bytes.size());
    tprof_encode_zone_start(&encoder, 5, "frame", 5);
    tprof_encode_variable(&encoder, 6, TPROF_UINT, 7, "v", 1);
    cr_assert_eq(tprof_encode_zone_end(&encoder, 300), TPROF_OK);

    std::vector<tprof_open_zone> stack(TPROF_REQUIRED_DEPTH);
    tprof_zone_reader zones;
    tprof_zone_reader_init(&zones, stack.data(), nullptr, stack.size());
    tprof_decoder_feed(&zones.events.decoder, bytes.data(), encoder.used, TPROF_LAST_PIECE);
    tprof_zone zone;
    cr_assert_eq(tprof_next_zone(&zones, &zone), TPROF_OK);
    char line[TPROF_MAX_LINE];
    cr_assert(std::string(line, tprof_list_zone(line, &zone)) == "1\t0\t1\t5\t295\t6672616d65\n");

    tprof_named_reader variables;
    tprof_named_reader_init(&variables);
    tprof_decoder_feed(&variables.decoder, bytes.data(), encoder.used, TPROF_LAST_PIECE);
    tprof_variable variable;
    cr_assert_eq(tprof_next_variable(&variables, &variable), TPROF_OK);
    cr_assert_eq(variable.value.as_uint, 7);
    cr_assert_str_eq(tprof_describe_status(tprof_next_variable(&variables, &variable))->name, "done");
}
