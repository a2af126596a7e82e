// The headers compile as C++, and their functions link from it.
#include <criterion/criterion.h>
#include <string>
#include <string_view>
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

namespace
{
uint64_t stand_still(void *)
{
    return 0;
}

template <typename Name> std::string stream_with(const Name &name)
{
    std::string bytes(4096, '\0');
    tprof_recorder r;
    tprof_recorder_init(&r, &bytes[0], bytes.size(), {stand_still, nullptr, TPROF_TICKS_PER_SECOND});
    {
        TPROF_ZONE(&r, name);
        TPROF_SPAN(&r, name);
        const tprof_scoped_span movable(&r, name);
        TPROF_BEGIN(&r, name);
        TPROF_NEXT(&r, name);
        TPROF_INT_VALUE(&r, name, 1);
        TPROF_FLOAT_VALUE(&r, name, 0.5F);
        TPROF_MARK(&r, name);
        TPROF_NAME_THREAD(&r, name);
        TPROF_SPAN_END(&r, name, tprof_span_begin(&r));
        TPROF_END(&r);
    }
    size_t used;
    tprof_recorder_data(&r, &used);
    return bytes.substr(0, used);
}

struct converts {
    operator const char *() const
    {
        return "physics";
    }
};
} // namespace

Test(from_cpp, takes_strings_and_views_as_names)
{
    const std::string expected = stream_with("physics");
    cr_assert(expected.find("physics") != std::string::npos);
    cr_assert(stream_with(std::string("physics")) == expected);
    cr_assert(stream_with(std::string_view("physics step", 7)) == expected);
    cr_assert(stream_with(std::string_view("physics\0step", 12)) == expected);
    cr_assert(stream_with(std::vector<char>{'p', 'h', 'y', 's', 'i', 'c', 's'}) == expected);
    cr_assert(stream_with(converts()) == expected);
    cr_assert(stream_with(std::string_view()) == stream_with(""));
    cr_assert(stream_with(std::string(300, 'x')) == stream_with(std::string(300, 'x').c_str()));
}
