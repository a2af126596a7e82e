#include "trials.h"

#include "audit.h"
#include "inputs.h"
#include "instructions.h"

#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#define MAX_THREADS 2
#define WRITE_SIZE ((size_t)256 << 10)
#define MOST_BYTES_PER_ZONE 6 /* of the sustained workload */

typedef struct recording_job {
    bench_workload_function *run;
    void *state;
    size_t rounds;
    uint32_t *latencies; /* moves on to their end */
} recording_job;

static void *run_job(void *argument)
{
    recording_job *job = argument;
    job->latencies = job->run(job->state, job->rounds, job->latencies);
    return NULL;
}

/* Whole stretches of the script. */
static size_t scaled_rounds(size_t rounds)
{
    return (bench_scaled(rounds) + 7) / 8 * 8;
}

static void add_tally(bench_tally *sum, bench_tally part)
{
    *sum = (bench_tally){sum->bytes + part.bytes, sum->zones + part.zones, sum->name_bytes + part.name_bytes,
                         sum->variables + part.variables, sum->checkpoints + part.checkpoints};
}

static void check_count(const char *what, uint64_t found, uint64_t expected)
{
    if (found != expected)
        bench_fail("the recording holds %" PRIu64 " %s, but %" PRIu64 " were recorded", found, what,
                   expected);
}

static unsigned passes_of(const recording_case *of)
{
    return of->threads + of->leaves_out_writer;
}

static void check_tally(const recording_case *of, size_t rounds, bench_tally found)
{
    bench_tally expected = {0};
    for (unsigned i = 0; i < passes_of(of) && !of->recorder->keeps_nothing; i++) {
        void *state = of->census->open(0);
        of->count(state, rounds, NULL);
        add_tally(&expected, of->census->close(state));
    }
    check_count("zones", found.zones, expected.zones);
    check_count("ends of zones", found.zones - (uint64_t)bench_open_zones, expected.zones);
    check_count("bytes of zone names", found.name_bytes, expected.name_bytes);
    check_count("variables", found.variables, expected.variables);
    check_count("checkpoints", found.checkpoints, expected.checkpoints);
}

/* Records, then decodes and checks. Times the whole if there is a trial, and the first thread's events
 * if there are latencies. */
static bench_tally record(const recording_case *of, size_t rounds, bench_trial *trial, uint32_t **latencies)
{
    recording_job jobs[MAX_THREADS] = {{.run = of->run}, {.run = of->run}};
    for (unsigned i = 0; i < of->threads; i++)
        jobs[i] = (recording_job){of->run, of->recorder->open(rounds * BENCH_ROUND_ROOM), rounds, NULL};
    jobs[0].latencies = latencies ? *latencies : NULL;
    pthread_t second;
    bool has_second = of->threads > 1;
    if (of->leaves_out_writer) /* so that its memory is mapped and its names are known, as the others' are */
        of->run(jobs[0].state, rounds, NULL);
    if (trial)
        bench_start(trial);
    if (has_second)
        bench_require(pthread_create(&second, NULL, run_job, &jobs[1]) == 0, "cannot start a thread");
    run_job(&jobs[0]);
    if (has_second)
        pthread_join(second, NULL);
    double units = (double)(of->threads * rounds * BENCH_ROUND);
    if (trial && of->leaves_out_writer)
        bench_stop(trial, units);
    for (unsigned i = 0; i < of->threads; i++)
        of->recorder->stop(jobs[i].state);
    if (trial && !of->leaves_out_writer)
        bench_stop(trial, units);
    if (latencies)
        *latencies = jobs[0].latencies;

    bench_tally tally = {0};
    for (unsigned i = 0; i < of->threads; i++)
        add_tally(&tally, of->recorder->close(jobs[i].state));
    check_tally(of, rounds, tally);
    bench_release_buffers();
    return tally;
}

static int compare_latencies(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* A pass of its own, as each event is timed between two more readings of the clock. */
static void measure_latency(bench_trial *trial, const recording_case *of)
{
    static uint32_t latencies[2 * BENCH_ROUND * BENCH_ROUNDS];
    uint32_t *end = latencies;
    record(of, scaled_rounds(BENCH_ROUNDS / 2), NULL, &end);
    size_t count = (size_t)(end - latencies);
    if (count == 0)
        return;
    qsort(latencies, count, sizeof *latencies, compare_latencies);
    double ns_per_count = 1e9 / (double)bench_get_inputs()->clock.frequency;
    size_t rank = count - 1 - count / 1000;
    bench_figure(trial, "p99.9_ns", ns_per_count * latencies[rank]);
    bench_figure(trial, "worst_ns", ns_per_count * latencies[count - 1]);
}

/* On a virtual machine, a write to memory that has lain free for seconds costs several times as much. So
 * the session starts on pages that a file has just given back. */
static void warm_file_pages(size_t rounds)
{
    const uint8_t *bytes = bench_take_buffer(WRITE_SIZE);
    int file = open(bench_scratch_path(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    for (uint64_t done = 0; done < (uint64_t)rounds * BENCH_ROUND * MOST_BYTES_PER_ZONE; done += WRITE_SIZE)
        bench_require(write(file, bytes, WRITE_SIZE) == (ssize_t)WRITE_SIZE, "cannot write in TMPDIR");
    close(file);
    unlink(bench_scratch_path());
    bench_release_buffers();
}

void time_recording(bench_trial *trial, void *context)
{
    recording_case *of = context;
    size_t rounds = scaled_rounds(of->rounds);
    if (of->rounds != BENCH_ROUNDS && !of->recorder->keeps_nothing)
        warm_file_pages(rounds);
    uint64_t bytes = record(of, rounds, trial, NULL).bytes;
    bench_figure(trial, "ns_per_event", bench_ns_per_unit(trial) / of->events_per_unit);
    bench_figure(trial, "bytes_each", (double)bytes / (double)(passes_of(of) * rounds * BENCH_ROUND));
    if (of->rounds == BENCH_ROUNDS)
        measure_latency(trial, of);
    if (!of->is_audited && !of->recorder->keeps_nothing)
        of->least_ns = audit_recorder(of, scaled_rounds(BENCH_ROUNDS / 2));
    if (!of->is_audited)
        of->instructions = of->counts_instructions ? count_instructions(of) : NAN;
    of->is_audited = true;
    bench_figure(trial, "instructions", of->instructions);
    if (bench_ns_per_unit(trial) < of->least_ns)
        bench_fail(
            "%.1f ns is less than its readings of a clock would take. If its clock is a cheaper one, let "
            "bench_close call bench_found_start and bench_found_end, so that its times can be checked",
            bench_ns_per_unit(trial));
}
