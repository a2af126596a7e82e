/* Times jobs of the library on standard input, and prints the nanoseconds of the fastest and the zones that
 * it found. With no job it prints the events, the zones and the last time of a version 1 input. */
#include "jobs.h"
#include "tools/base/input.h"
#include "tools/base/memory.h"
#include "tools/base/options.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <tprof/tprof.h>

static workload whole, threads[TPROF_MAX_THREADS];

static void split_framing(void)
{
    tprof_framing framing;
    tprof_framing_init(&framing);
    tprof_framing_feed(&framing, whole.bytes, whole.size, TPROF_LAST_PIECE);
    for (tprof_span span; tprof_next_span(&framing, &span) == TPROF_OK;) {
        workload *thread = &threads[span.thread];
        RESERVE(thread->bytes, thread->capacity, thread->size + span.size);
        memcpy(thread->bytes + thread->size, span.bytes, span.size);
        thread->size += span.size;
    }
}

/* Returns how many zones are not among those that carry metadata, which version 2 has events for. */
static uint64_t count_events(workload *stream)
{
    uint64_t depth = 0, reserved = 0;
    tprof_event event = {0};
    for (size_t at = 0; at < stream->size; at += event.size, stream->event_count++) {
        bool follows_start = event.id == TPROF_ZONE_START;
        bench_require(tprof_read_event(stream->bytes + at, stream->size - at, event.time, &event) == TPROF_OK,
                      "the input is invalid");
        stream->zone_count += event.id == TPROF_ZONE_START;
        stream->variable_count += event.id == TPROF_VARIABLE;
        stream->checkpoint_count += event.id == TPROF_CHECKPOINT;
        depth += (uint64_t)(event.id == TPROF_ZONE_START) - (uint64_t)(event.id == TPROF_ZONE_END);
        stream->depth = depth > stream->depth ? depth : stream->depth;
        reserved += follows_start && starts_with(event.text, event.text_size, TPROF_RESERVED_PREFIX);
    }
    stream->last_time = event.time;
    return stream->zone_count - reserved;
}

static void count_all(bool is_framed)
{
    if (is_framed)
        split_framing();
    else
        threads[0] = whole;
    for (workload *thread = threads; thread < threads + TPROF_MAX_THREADS; thread++) {
        whole.zone_count += count_events(thread);
        whole.event_count += thread->event_count;
        whole.last_time = thread->last_time > whole.last_time ? thread->last_time : whole.last_time;
    }
}

static const library_job *job_called(const char *name)
{
    const library_job *job = library_jobs;
    while (job->name != NULL && strcmp(job->name, name) != 0)
        job++;
    bench_require(job->name != NULL, "there is no such job");
    return job;
}

static double time_job(const library_job *job, bool counts_cpu_time)
{
    bench_trial trial = {.counts_cpu_time = counts_cpu_time};
    if (job->reads != EACH_THREAD)
        job->run(&trial, &whole);
    for (size_t i = 0; i < TPROF_MAX_THREADS && job->reads == EACH_THREAD; i++)
        if (threads[i].size > 0)
            job->run(&trial, &threads[i]);
    return trial.ns;
}

int main(int argc, char **argv)
{
    bool is_framed = false, counts_cpu_time = false;
    const command_option options[] = {
        {"framed", NULL, "The input is a framing", .flag = &is_framed},
        {"cpu-time", NULL, "In place of elapsed time", .flag = &counts_cpu_time},
        {0}};
    word_list jobs = parse_options(&(command_syntax){"[JOB...]", .tables = {options}}, argc, argv);
    static input in;
    input_open(&in, "-");
    input_need(&in, SIZE_MAX);
    whole = (workload){.bytes = in.bytes, .size = in.size};
    if (jobs.count == 0 || job_called(jobs.words[0])->reads != VERSION2)
        count_all(is_framed);
    double best = INFINITY;
    for (size_t i = 0; i < jobs.count; i++)
        best = fmin(best, time_job(job_called(jobs.words[i]), counts_cpu_time));
    if (jobs.count > 0)
        printf("%.0f %" PRIu64 "\n", best, whole.zone_count);
    else
        printf("%" PRIu64 " %" PRIu64 " %" PRIu64 "\n", whole.event_count, whole.zone_count, whole.last_time);
    return 0;
}
