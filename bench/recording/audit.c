/* Checks a recorder event by event, in an untimed pass that counts its readings of the clock and sleeps
 * before its first events. No check sets an upper limit on a time, so a busy machine fails none. */
#include "audit.h"

#include "inputs.h"

#include <err.h>
#include <string.h>
#include <time.h>

#define PAUSES (2 * BENCH_ROUND)
#define SHORTEST_PAUSE_NS 100000
#define LONGEST_PAUSE_NS 100000000  /* many ticks of the coarsest clock */
#define FEWEST_ZONES_PER_SYNC 64    /* of a recorder that sets a clock of its own by ours */
#define LEAST_SHARE_OF_READINGS 0.7 /* of their time: between one reading for a zone and two */

static struct {
    const char *name; /* NULL for an end */
    bool follows_pause;
} asked[2 * BENCH_ROUND * BENCH_ROUNDS];

static struct audit {
    size_t asked, found, needed_readings;
    unsigned pauses, pauses_at_last_event;
    long pause_ns;
    uint64_t last_ns;
    const char *wrong_time;
    bool has_own_clock;
} audit;

static bench_inputs usual_inputs;
static _Thread_local size_t readings;
int64_t bench_open_zones;

void bench_ask(const char *name, bool needs_reading)
{
    asked[audit.asked].name = name;
    asked[audit.asked++].follows_pause = audit.pauses > audit.pauses_at_last_event;
    audit.pauses_at_last_event = audit.pauses;
    audit.needed_readings += needs_reading;
}

static void compare_event(const char *name, size_t size, uint64_t ns)
{
    if (audit.found == audit.asked) /* as in every timed trial */
        return;
    const char *expected = asked[audit.found].name;
    if (!name != !expected)
        bench_fail("the zones nest wrongly: event %zu %s a zone, but should %s one", audit.found + 1,
                   name ? "starts" : "ends", name ? "end" : "start");
    if (name && (size != strlen(expected) || memcmp(name, expected, size) != 0))
        bench_fail("event %zu is named '%.*s', but should be '%s'", audit.found + 1, (int)size, name,
                   expected);
    /* A plugin that was compiled without BENCH_PAUSE makes none. */
    bool follows_pause = audit.found > 0 && audit.pauses > 0 && asked[audit.found].follows_pause;
    if (ns < audit.last_ns)
        audit.wrong_time = "the times go backwards";
    else if (follows_pause && ns - audit.last_ns < (uint64_t)audit.pause_ns / 2)
        audit.wrong_time = "the times miss a pause between two events: the clock is constant or cached, "
                           "two events share a reading, or the times are not in nanoseconds";
    audit.last_ns = ns;
    audit.found++;
}

void bench_found_start(bench_tally *tally, const char *name, size_t size, uint64_t ns)
{
    tally->zones++;
    tally->name_bytes += size;
    bench_open_zones++;
    compare_event(name, size, ns);
}

void bench_found_end(uint64_t ns)
{
    bench_open_zones--;
    compare_event(NULL, 0, ns);
}

static uint64_t count_reading(void *context)
{
    readings++;
    return usual_inputs.clock.read(context);
}

static void pause_at_first(void)
{
    if (audit.pauses == PAUSES)
        return;
    audit.pauses++;
    for (struct timespec left = {0, audit.pause_ns}; left.tv_nsec > 0 && nanosleep(&left, &left) != 0;)
        continue;
}

/* Returns how often the recorder called bench_counter. */
static size_t run_watched(bench_workload_function *run, void *state, size_t rounds)
{
    static uint32_t latencies[2 * BENCH_ROUND * BENCH_ROUNDS];
    usual_inputs = bench_current_inputs;
    bench_current_inputs.has_cpu_counter = false;
    bench_current_inputs.clock.read = count_reading;
    bench_current_inputs.between_events = pause_at_first;
    readings = audit.pauses = 0;
    size_t timed_events = (size_t)(run(state, rounds, latencies) - latencies);
    bench_current_inputs = usual_inputs;
    return readings - 2 * timed_events;
}

static void audit_with_pause(const recording_case *of, size_t rounds, long pause_ns)
{
    audit = (struct audit){0};
    run_watched(of->count, &audit, rounds);
    audit.pause_ns = pause_ns;
    void *state = of->recorder->open(rounds * BENCH_ROUND_ROOM);
    size_t taken = run_watched(of->run, state, rounds);
    of->recorder->stop(state);
    of->recorder->close(state);
    bench_release_buffers();
    bench_require(audit.found == 0 || audit.found == audit.asked, "the recording lacks its last events");
    audit.has_own_clock = taken <= rounds * BENCH_ROUND / FEWEST_ZONES_PER_SYNC;
    if (!audit.has_own_clock && taken < audit.needed_readings)
        bench_fail("it skips readings of the clock, and so seems faster than it is: it took %zu, where its "
                   "starts and ends need %zu",
                   taken, audit.needed_readings);
}

/* The least of many tries, as a busy machine only adds to it. 0 if a plugin may have a cheaper counter. */
static double ns_per_reading(void)
{
    enum { TRIES = 200, READINGS = 256 };
    const bench_inputs inputs = bench_current_inputs;
    uint64_t least = UINT64_MAX;
    for (int attempt = 0; attempt < TRIES; attempt++) {
        uint64_t first = bench_counter(&inputs), last = first;
        for (int i = 0; i < READINGS; i++)
            last = bench_counter(&inputs);
        least = last - first < least ? last - first : least;
    }
    return inputs.has_cpu_counter ? 1e9 * (double)least / READINGS / (double)inputs.clock.frequency : 0;
}

double audit_recorder(const recording_case *of, size_t rounds)
{
    static const bench_recorder *last_warned_of;
    audit_with_pause(of, rounds, SHORTEST_PAUSE_NS);
    while (audit.wrong_time && audit.pause_ns < LONGEST_PAUSE_NS) /* its clock may only be coarse */
        audit_with_pause(of, rounds, 10 * audit.pause_ns);
    bench_require(!audit.wrong_time, audit.wrong_time);
    if (audit.found < audit.asked && last_warned_of != of->recorder) {
        last_warned_of = of->recorder;
        warnx("%s's ends, nesting and times are not checked: its bench_close does not call bench_found_start "
              "and bench_found_end",
              of->recorder->name);
    }
    bool is_unproven = audit.found < audit.asked && audit.has_own_clock;
    double readings_per_unit = (double)audit.needed_readings / (double)(rounds * BENCH_ROUND);
    audit = (struct audit){0};
    return is_unproven ? LEAST_SHARE_OF_READINGS * readings_per_unit * ns_per_reading() : 0;
}
