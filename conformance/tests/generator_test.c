#include <criterion/criterion.h>
#include <tprof/decoder.h>
#include <tprof/reference.h>

#include "conformance/adapters/modes.h"
#include "conformance/generator/v1/generator.h"

enum { TRIALS = 300, CAPACITY = 2000 };

static uint8_t bytes[FAULT_BUFFER + CAPACITY];

static tprof_status status_of(adapter_mode mode, const uint8_t *input, size_t size)
{
    FILE *nowhere = fopen("/dev/null", "w");
    tprof_status status = run_mode(mode, input, size, nowhere).status;
    fclose(nowhere);
    return status;
}

static tprof_status status_in(adapter_mode mode, size_t size)
{
    return status_of(mode, bytes, size);
}

/* A bit for each kind of finding. */
static unsigned findings_in(size_t size)
{
    tprof_decoder decoder;
    tprof_classifier classifier;
    tprof_decoder_init(&decoder);
    tprof_classifier_init(&classifier);
    tprof_decoder_feed(&decoder, bytes, size, TPROF_LAST_PIECE);
    unsigned kinds = 0;
    tprof_finding found[TPROF_FINDING_KINDS];
    for (tprof_event event; tprof_decode(&decoder, &event) == TPROF_OK;)
        for (size_t count = tprof_classify_event(&classifier, &event, found); count > 0; count--)
            kinds |= 1U << found[count - 1].kind;
    return kinds | (unsigned)tprof_classify_end(&classifier, found) << TPROF_UNNAMED;
}

/* Odd trials are driven as a fuzzer drives them: by bytes that run out. */
static choices source_for(unsigned trial)
{
    static uint8_t data[TRIALS];
    choices seeded = choices_from_seed(trial);
    for (size_t i = 0; i < trial; i++)
        data[i] = (uint8_t)choose_below(&seeded, 256);
    return trial % 2 == 0 ? seeded : choices_from_bytes(data, trial);
}

static size_t capacity_for(unsigned trial)
{
    return trial % 3 == 0 ? trial : CAPACITY;
}

Test(generator, canonical_streams_have_no_finding)
{
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        choices source = source_for(trial);
        size_t size = generate_stream(&source, GENERATE_CANONICAL, bytes, capacity_for(trial));
        cr_assert_leq(size, capacity_for(trial));
        cr_assert_eq(status_in(MODE_EVENTS, size), TPROF_DONE);
        cr_assert_eq(findings_in(size), 0);
    }
}

Test(generator, tolerated_streams_are_valid_and_show_every_finding)
{
    unsigned kinds = 0;
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        choices source = source_for(trial);
        size_t size = generate_stream(&source, GENERATE_TOLERATED, bytes, capacity_for(trial));
        cr_assert_eq(status_in(MODE_EVENTS, size), TPROF_DONE);
        kinds |= findings_in(size);
    }
    cr_assert_eq(kinds, (1U << TPROF_CHUNK_WITHOUT_CHECKPOINT) - 1);
}

Test(generator, every_numbered_fault_is_invalid)
{
    for (size_t trial = 0; trial < 8 * count_faults(); trial++) {
        choices source = choices_from_seed(trial);
        size_t size = generate_fault(&source, trial, bytes, FAULT_ROOM);
        cr_assert_leq(size, FAULT_ROOM);
        cr_assert_neq(status_in(MODE_EVENTS, size), TPROF_DONE, "fault %zu", trial % count_faults());
    }
}

Test(generator, every_placed_fault_is_invalid)
{
    for (size_t trial = 0; trial < 40 * count_placed_faults(); trial++) {
        choices source = choices_from_seed(trial);
        size_t capacity = FAULT_ROOM + (trial < count_placed_faults() ? FAULT_BUFFER : 0);
        size_t size = generate_placed_fault(&source, trial, bytes, capacity);
        cr_assert_leq(size, capacity);
        cr_assert_neq(status_in(MODE_EVENTS, size), TPROF_DONE, "fault %zu", trial % count_placed_faults());
    }
}

Test(generator, damage_reaches_every_error_class)
{
    unsigned classes = 0;
    for (unsigned trial = 0; trial < 4 * TRIALS; trial++) {
        choices source = choices_from_seed(trial);
        classes |= 1U << status_in(MODE_EVENTS, generate_stream(&source, GENERATE_DAMAGED, bytes, CAPACITY));
        classes |= 1U << status_in(MODE_THREADS, generate_framing(&source, GENERATE_DAMAGED, bytes, 200));
    }
    for (unsigned status = TPROF_TRUNCATED; status <= TPROF_TRUNCATED_CHUNK; status++)
        cr_expect(classes >> status & 1, "%s", tprof_describe_status((tprof_status)status)->name);
}

Test(generator, framings_and_seeks_are_valid)
{
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        generated_class wanted = trial / 2 % 2 ? GENERATE_CANONICAL : GENERATE_TOLERATED;
        choices source = source_for(trial);
        size_t size = generate_framing(&source, wanted, bytes, capacity_for(trial));
        cr_assert_eq(status_in(MODE_THREADS, size), TPROF_DONE);
        source = source_for(trial);
        cr_assert_eq(status_in(MODE_SEEK, generate_seek(&source, wanted, bytes, CAPACITY)), TPROF_DONE);
    }
}

Test(generator, requests_are_refused_only_when_bad)
{
    unsigned refusals = 0;
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        unsigned flags = trial / 2 % 2 ? REQUESTS_FOR_RECORDERS : 0;
        choices source = source_for(trial);
        size_t size = generate_requests(&source, flags, bytes, capacity_for(trial));
        cr_assert_eq(status_in(MODE_WRITE, size), TPROF_DONE);
        size = generate_requests(&source, flags | REQUESTS_WITH_BAD, bytes, CAPACITY);
        refusals |= 1U << status_in(MODE_WRITE, size);
    }
    cr_assert_eq(refusals & ~(1U << TPROF_DONE), 1U << TPROF_BAD_NAME | 1U << TPROF_GAP_TOO_LARGE |
                                                     1U << TPROF_NO_OPEN_ZONE | 1U << TPROF_TIME_BACKWARD |
                                                     1U << TPROF_TIME_OVERFLOW);
}

Test(generator, every_numbered_bad_request_is_refused)
{
    static uint8_t listing[1 << 16];
    for (size_t trial = 0; trial < 8 * count_bad_requests(); trial++) {
        choices source = choices_from_seed(trial);
        size_t size = generate_bad_request(&source, trial / 8, trial % 8, listing, sizeof listing);
        tprof_status status = status_of(MODE_WRITE, listing, size);
        cr_assert(status != TPROF_DONE && status != TPROF_MISUSE, "variant %zu", trial / 8);
    }
}
