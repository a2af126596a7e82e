#include "captures.h"
#include "command_cases.h"
#include "library_cases.h"
#include "version2_cases.h"

#define MB 1000000

#define CAPTURE(name, file, version1)                                                                        \
    static workload name = {.fill = fill_from_capture, .capture = (file)};                                   \
    static input_file name##_file = {                                                                        \
        .write = write_capture, .stream = &(name), .copies = 1, .format = (version1)};                       \
    static input_file name##2_file = {                                                                       \
        .write = write_capture, .stream = &(name), .copies = 1, .format = "tprof2"}

CAPTURE(lua, "lua-sort.utrace", "tprof");
CAPTURE(box2d, "box2d-rain.despiker", "despiker");
CAPTURE(drift, "drift.despiker", "despiker");
CAPTURE(truetype, "stb-truetype.despiker", "despiker");

static workload irregular = {.part_size = 100 * MB, .part_count = 1, .zones_per_checkpoint = 2000};
static workload no_checkpoints = {.part_size = 100 * MB, .part_count = 1};
static workload small = {.part_size = 10000, .part_count = 1000, .zones_per_checkpoint = 2000};
static workload one_small = {.part_size = 10000, .part_count = 1, .zones_per_checkpoint = 2000};
static workload with_variables = {
    .part_size = 25 * MB, .part_count = 1, .zones_per_checkpoint = 20, .zones_per_variable = 4};

static input_file irregular_file = {.write = write_raw, .stream = &irregular, .copies = 1};
static input_file no_checkpoints_file = {.write = write_raw, .stream = &no_checkpoints, .copies = 1};
static input_file small_file = {.write = write_raw, .stream = &one_small, .copies = 1};
static input_file with_variables_file = {.write = write_raw, .stream = &with_variables, .copies = 1};
static input_file framing_file = {.write = write_framing, .stream = &with_variables, .copies = 4};
static input_file gigabyte_file = {.write = write_raw, .stream = &irregular, .copies = 10};
static input_file gigabyte2_file = {.write = write_repeated_capture, .stream = &lua, .copies = 90};

#define READING(name, function, stream, speedup)                                                             \
    {                                                                                                        \
        name "/" #stream, "event", function, &(stream), "baseline/" #stream, .min_speedup = (speedup)        \
    }

#define LIBRARY_CASES(stream, decoder_speedup, zones_speedup)                                                \
    {"baseline/" #stream, "event", time_baseline, .context = &(stream)},                                     \
        READING("decoder", time_decoder, stream, decoder_speedup),                                           \
        READING("zones", time_zone_reader, stream, zones_speedup),                                           \
        READING("validator", time_validator, stream, 0)

#define COMMAND(words, file) .context = (&(command_case){words, &(file##_file)})

#define PER_EVENT(words, file, stream, ratio)                                                                \
    {                                                                                                        \
        "tprof-" words "/" #file, "event", time_per_event, COMMAND(words, file), "baseline/" #stream,        \
            .max_ratio = (ratio)                                                                             \
    }

#define PER_BYTE(name, words, file)                                                                          \
    {                                                                                                        \
        "tprof-" name "/" #file, "byte", time_per_byte_written, COMMAND(words, file), "bare-write",          \
            .max_trials = 3                                                                                  \
    }

#define ON_PIPE(name, words, file)                                                                           \
    {                                                                                                        \
        "tprof-" name "/" #file "-pipe", "event", time_and_memory_on_pipe, COMMAND(words, file),             \
            .max_trials = 1                                                                                  \
    }

#define OVER_STATS(name, words, file, ratio)                                                                 \
    {                                                                                                        \
        "tprof-" name "/" #file, "event", time_per_event, COMMAND(words, file), "tprof-stats/" #file,        \
            .max_ratio = (ratio)                                                                             \
    }

#define REAL_PROGRAM(name, frames)                                                                           \
    LIBRARY_CASES(name, 1.25, 1), PER_EVENT("validate", name, name, 0), PER_EVENT("stats", name, name, 2),   \
        OVER_STATS("frames", "frames " frames, name, 1.5),                                                   \
        OVER_STATS("report", "report -o - " frames, name, 3)

#define READING2(name, function, stream, speedup)                                                            \
    {                                                                                                        \
        name "/" #stream "2", "event", function, &(stream##2_file), "baseline/" #stream,                     \
            .min_speedup = (speedup)                                                                         \
    }

#define IN_VERSION2(name, reader_speedup)                                                                    \
    READING2("reader", time_reader2, name, reader_speedup), READING2("zones", time_zone_reader2, name, 0),   \
        PER_EVENT("stats", name##2, name, 1.2),                                                              \
    {                                                                                                        \
        "size/" #name "2", "zone", time_packing, &(name##2_file), .max_trials = 1                            \
    }

static const bench_case cases[] = {
    REAL_PROGRAM(lua, "--level=20"),
    READING("validator-2-threads", time_validator_on_two_threads, lua, 0),
    REAL_PROGRAM(box2d, "--frame=Step"),
    REAL_PROGRAM(drift, "--frame=frame"),
    REAL_PROGRAM(truetype, "--frame=frame"),

    /* The targets for size: 6 bytes a zone on lua, and half of its utrace_bytes after zstd; 7.5 on box2d. */
    IN_VERSION2(lua, 1.8),
    IN_VERSION2(box2d, 0),
    IN_VERSION2(drift, 0),
    IN_VERSION2(truetype, 0),

    /* Made-up streams, as guards. */
    LIBRARY_CASES(irregular, 1, 0),
    READING("validator-2-threads", time_validator_on_two_threads, irregular, 0),
    PER_EVENT("validate", irregular, irregular, 0),
    PER_EVENT("stats", irregular, irregular, 0),

    LIBRARY_CASES(no_checkpoints, 0, 0),
    READING("validator-2-threads", time_validator_on_two_threads, no_checkpoints, 0),
    PER_EVENT("stats", no_checkpoints, no_checkpoints, 0),

    LIBRARY_CASES(small, 0, 0),
    {"tprof-stats/small", "run", time_per_run, COMMAND("stats", small)},

    LIBRARY_CASES(with_variables, 0, 0),
    PER_EVENT("stats", with_variables, with_variables, 0),
    PER_EVENT("validate", framing, with_variables, 0),
    PER_EVENT("stats", framing, with_variables, 0),

    /* The targets: 500 MB/s for a listing, or else twice the time of a bare write; 300 MB/s for Chrome's
       JSON. */
    {"bare-write", "byte", time_bare_write, .max_trials = 3},
    PER_BYTE("dump-listing", "dump --format=listing", irregular),
    PER_BYTE("dump-text", "dump", with_variables),
    PER_BYTE("zones-listing", "zones --format=listing", with_variables),
    PER_BYTE("zones-csv", "zones --format=csv", with_variables),
    PER_BYTE("zones-jsonl", "zones --format=jsonl", with_variables),
    PER_BYTE("convert-chrome", "convert --to=chrome", irregular),

    {"tprof-validate/gigabyte", "run", time_per_run, COMMAND("validate", gigabyte), .max_trials = 3},
    {"tprof-stats/gigabyte2", "run", time_per_run, COMMAND("stats", gigabyte2), .max_trials = 3},
    {"tprof-stats-1ms/gigabyte2", "run", time_slice, COMMAND("stats", gigabyte2), "tprof-stats/gigabyte2",
     .max_ratio = 0.05, .max_trials = 3},

    /* The target is a peak of 64 MiB. */
    ON_PIPE("validate", "validate", gigabyte),
    ON_PIPE("dump", "dump --format=listing", gigabyte),
    ON_PIPE("zones", "zones --format=listing", gigabyte),
    ON_PIPE("stats", "stats", gigabyte),
    ON_PIPE("stats", "stats", gigabyte2),
};

int main(int argc, char **argv)
{
    return bench_main(argc, argv, "Reading", cases, sizeof cases / sizeof *cases);
}
