#include "library_cases.h"
#include "workload.h"

#define MB 1000000

static workload irregular = {.part_size = 100 * MB, .part_count = 1, .zones_per_checkpoint = 2000};
static workload no_checkpoints = {.part_size = 100 * MB, .part_count = 1};
static workload small = {.part_size = 10000, .part_count = 1000, .zones_per_checkpoint = 2000};
static workload with_variables = {
    .part_size = 20 * MB, .part_count = 1, .zones_per_checkpoint = 20, .zones_per_variable = 4};

#define READING(name, function, stream, speedup)                                                             \
    {                                                                                                        \
        name "/" #stream, "event", function, &(stream), "baseline/" #stream, .min_speedup = (speedup)        \
    }

#define LIBRARY_CASES(stream, decoder_speedup, zones_speedup, validator_speedup)                             \
    {"baseline/" #stream, "event", time_baseline, .context = &(stream)},                                     \
        READING("decoder", time_decoder, stream, decoder_speedup),                                           \
        READING("zones", time_zone_reader, stream, zones_speedup),                                           \
        READING("validator", time_validator, stream, validator_speedup)

static const bench_case cases[] = {
    LIBRARY_CASES(irregular, 1.25, 1, 3),
    READING("validator-2-threads", time_validator_on_two_threads, irregular, 5),
    LIBRARY_CASES(no_checkpoints, 1.25, 1, 0),
    READING("validator-2-threads", time_validator_on_two_threads, no_checkpoints, 0),
    LIBRARY_CASES(small, 1.25, 1, 0),
    LIBRARY_CASES(with_variables, 0, 0, 0),
};

int main(int argc, char **argv)
{
    return bench_main(argc, argv, "Reading", cases, sizeof cases / sizeof *cases);
}
