#include <criterion/criterion.h>

#include "conformance/adapters/modes.h"
#include "conformance/generator/v2/generator.h"
#include "tools/formats/v2/file.h"

enum { TRIALS = 200, CAPACITY = 16 * REQUESTS2_ROOM };

static uint8_t bytes[FAULT2_ROOM];

static tprof_status read_status(size_t size, size_t *findings)
{
    file_walk walk = walk_begin(tprof2_plain_checksum);
    for (tprof2_chunk chunk; walk_bytes(&walk, bytes, size, &chunk);)
        walk_skip_events(&walk);
    walk_end(&walk);
    *findings += walk.finding_count;
    return walk.file.status;
}

static tprof_status write_status(size_t size)
{
    FILE *nowhere = fopen("/dev/null", "w");
    tprof_status status = write_file2(bytes, size, nowhere).status;
    fclose(nowhere);
    return status;
}

/* Half of the sources are a fuzzer's, which run dry. */
static choices source_for(uint64_t trial, uint8_t noise[TRIALS])
{
    choices source = choices_from_seed(trial);
    for (size_t i = 0; i < TRIALS; i++)
        noise[i] = (uint8_t)choose_below(&source, 256);
    return trial % 2 == 0 ? source : choices_from_bytes(noise, (size_t)trial);
}

Test(generator2, files_have_the_class_asked_for_at_any_capacity)
{
    size_t tolerated = 0;
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        uint8_t noise[TRIALS];
        size_t capacity = FILE2_ROOM + (size_t)(trial * trial / 8), findings = 0;
        choices source = source_for(trial, noise);
        size_t size = generate_file2(&source, GENERATE_CANONICAL, bytes, capacity);
        cr_assert(size <= capacity && read_status(size, &findings) == TPROF_DONE && findings == 0);
        source = source_for(trial, noise);
        cr_assert_eq(read_status(generate_file2(&source, GENERATE_TOLERATED, bytes, capacity), &findings),
                     TPROF_DONE);
        tolerated += findings > 0;
    }
    cr_assert_gt(tolerated, TRIALS / 2);
}

Test(generator2, each_fault_makes_a_file_invalid)
{
    for (size_t fault = 0; fault < count_faults2(); fault++) {
        size_t findings = 0;
        choices source = choices_from_seed(fault);
        size_t size = generate_fault2(&source, fault, bytes);
        cr_assert_neq(read_status(size, &findings), TPROF_DONE, "fault %zu", fault);
    }
}

Test(generator2, requests_are_bad_only_when_asked_to_be)
{
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        uint8_t noise[TRIALS];
        choices source = source_for(trial, noise);
        cr_assert_eq(write_status(generate_requests2(&source, bytes, REQUESTS2_ROOM + (size_t)trial)),
                     TPROF_DONE);
        tprof_status refusal =
            write_status(generate_bad_request2(&source, (size_t)trial / 2, bytes, CAPACITY));
        cr_assert(refusal != TPROF_DONE && refusal != TPROF_MISUSE, "trial %zu", (size_t)trial);
    }
}
