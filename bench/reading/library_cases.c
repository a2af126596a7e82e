#include "library_cases.h"

#include "workload.h"

#include <tprof/tprof.h>

typedef struct reading_totals {
    uint64_t events, zones, last_time;
} reading_totals;

typedef void reading_loop(const uint8_t *at, size_t size, reading_totals *totals);

static void time_loop(bench_trial *trial, void *context, reading_loop *loop)
{
    const workload *stream = prepare_workload(context);
    reading_totals totals = {0};
    bench_start(trial);
    for (size_t i = 0; i < stream->part_count; i++)
        loop(stream->bytes + stream->part_offsets[i], stream->part_offsets[i + 1] - stream->part_offsets[i],
             &totals);
    bench_stop(trial, (double)stream->event_count);
    bench_require((totals.events == stream->event_count || totals.zones == stream->zone_count) &&
                      (totals.last_time == stream->last_time || totals.zones > 0),
                  "the reading differs from what was written");
}

/* What one would write first: a byte at a time, a switch, and no checks. */
TPROF_INLINE void baseline_loop(const uint8_t *at, size_t size, reading_totals *totals)
{
    const uint8_t *end = at + size;
    uint64_t time = 0, events = 0;
    for (; at < end; events++) {
        unsigned id_byte = *at++;
        for (unsigned i = 0; i < id_byte >> 5; i++)
            time += (uint64_t)(*at++ & 0x7f) << (7 * i);
        switch (id_byte & 0x1f) {
        case TPROF_CHECKPOINT:
            time = 0;
            for (unsigned i = 0; i < 8; i++)
                time |= (uint64_t)(*at++ & 0x7f) << (7 * i);
            break;
        case TPROF_INFO:
            at += 1 + *at;
            break;
        case TPROF_VARIABLE:
            at += 6;
            break;
        default:
            break;
        }
    }
    totals->events += events;
    totals->last_time = time;
}

/* Its speed can halve with its place in a cache line, so there are copies that start after some no-ops. */
#define SHIFTED_BASELINE(nops)                                                                               \
    __attribute__((aligned(64), noinline)) static void baseline_after_##nops(const uint8_t *at, size_t size, \
                                                                             reading_totals *totals)         \
    {                                                                                                        \
        __asm__ volatile(".rept " #nops "\nnop\n.endr");                                                     \
        baseline_loop(at, size, totals);                                                                     \
    }
SHIFTED_BASELINE(0)
SHIFTED_BASELINE(16)
SHIFTED_BASELINE(32)
SHIFTED_BASELINE(48)

static void decoder_loop(const uint8_t *at, size_t size, reading_totals *totals)
{
    tprof_decoder decoder;
    tprof_decoder_init(&decoder);
    tprof_decoder_feed(&decoder, at, size, TPROF_LAST_PIECE);
    tprof_event event;
    uint64_t time = 0, events = 0;
    for (; tprof_decode(&decoder, &event) == TPROF_OK; events++)
        time = event.time;
    totals->events += events;
    totals->last_time = time;
}

static void zone_loop(const uint8_t *at, size_t size, reading_totals *totals)
{
    tprof_open_zone stack[TPROF_REQUIRED_DEPTH];
    tprof_zone_reader reader;
    tprof_zone_reader_init(&reader, stack, NULL, TPROF_REQUIRED_DEPTH);
    tprof_decoder_feed(&reader.events.decoder, at, size, TPROF_LAST_PIECE);
    tprof_zone zone;
    uint64_t time = 0, zones = 0;
    for (; tprof_next_zone(&reader, &zone) == TPROF_OK; zones++)
        time = zone.start + zone.duration;
    totals->zones += zones;
    totals->last_time = time;
}

static void validate_on(unsigned threads, const uint8_t *at, size_t size, reading_totals *totals)
{
    tprof_validator validator;
    tprof_validator_init(&validator);
    tprof_decoder_feed(&validator.decoder, at, size, TPROF_LAST_PIECE);
    tprof_status status =
        threads == 1 ? tprof_validate(&validator) : tprof_validate_in_parallel(&validator, threads);
    bench_require(status == TPROF_DONE && validator.finding_count == 0, "the workload is not canonical");
    totals->events += validator.event_count;
    totals->last_time = validator.decoder.time;
}

static void validator_loop(const uint8_t *at, size_t size, reading_totals *totals)
{
    validate_on(1, at, size, totals);
}

static void two_thread_loop(const uint8_t *at, size_t size, reading_totals *totals)
{
    validate_on(2, at, size, totals);
}

void time_baseline(bench_trial *trial, void *context)
{
    reading_loop *const copies[] = {baseline_after_0, baseline_after_16, baseline_after_32,
                                    baseline_after_48};
    bench_trial best = {0};
    for (size_t i = 0; i < sizeof copies / sizeof *copies; i++) {
        bench_trial attempt = {0};
        time_loop(&attempt, context, copies[i]);
        if (i == 0 || attempt.ns < best.ns)
            best = attempt;
    }
    bench_add(trial, best.ns, best.units);
}

void time_decoder(bench_trial *trial, void *context)
{
    time_loop(trial, context, decoder_loop);
}

void time_zone_reader(bench_trial *trial, void *context)
{
    time_loop(trial, context, zone_loop);
}

void time_validator(bench_trial *trial, void *context)
{
    time_loop(trial, context, validator_loop);
}

void time_validator_on_two_threads(bench_trial *trial, void *context)
{
    time_loop(trial, context, two_thread_loop);
}
