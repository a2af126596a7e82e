/* Every job on every shape of capture, at two sizes. */
#include "bench/reading/command_cases.h"
#include "bench/results.h"
#include "library_jobs.h"
#include "tools/base/memory.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MB = 1000000, SCALE = 10 };

typedef struct shape {
    const char *name;
    workload stream; /* of each thread, at the larger size */
    unsigned threads;
    bool is_piped, is_tiny;
} shape;

#define FRAMES .zones_per_frame = 200, .zones_per_checkpoint = 200, .zones_per_variable = 20

static const shape shapes[] = {
    {"frames", {.part_size = 28 * MB, FRAMES}, .threads = 1},
    {"pipe", {.part_size = 28 * MB, FRAMES}, .threads = 1, .is_piped = true},
    {"irregular", {.part_size = 28 * MB, .zones_per_checkpoint = 2000}, .threads = 1},
    {"no-checkpoints", {.part_size = 28 * MB}, .threads = 1},
    {"long-names", {.part_size = 228 * MB, FRAMES, .name_prefix_size = 200}, .threads = 1},
    {"distinct", {.part_size = 30 * MB, FRAMES, .has_distinct_names = true}, .threads = 1},
    {"deep", {.part_size = 26 * MB, .zones_per_checkpoint = 2000, .only_deepens = true}, .threads = 1},
    {"variables",
     {.part_size = 32 * MB, .zones_per_checkpoint = 2000, .has_only_variables = true},
     .threads = 1},
    {"threads", {.part_size = 28000, FRAMES}, .threads = 1000},
    {"tiny", {.part_size = 2000, FRAMES}, .threads = 1, .is_tiny = true},
};

typedef struct job {
    const char *name;
    const char *arguments; /* of the command */
    library_job *call;     /* in place of a command */
    form reads;
    bool needs_one_thread, is_framing_reader;
} job;

#define IN_EACH_FORMAT(command)                                                                              \
    {command "-text", .arguments = (command)}, {command "-csv", .arguments = command " --format=csv"},       \
    {                                                                                                        \
        command "-jsonl", .arguments = command " --format=jsonl"                                             \
    }
#define LISTED(command)                                                                                      \
    IN_EACH_FORMAT(command),                                                                                 \
    {                                                                                                        \
        command "-listing", command " --format=listing", .needs_one_thread = true                            \
    }
#define IN_VERSION2(command)                                                                                 \
    {                                                                                                        \
        command "-v2", (command), .reads = VERSION2                                                          \
    }
#define LIBRARY(name, function)                                                                              \
    {                                                                                                        \
        "lib-" name, .call = (function), .needs_one_thread = true                                            \
    }

static const job jobs[] = {
    LISTED("dump"),
    LISTED("zones"),
    LISTED("vars"),
    {"encode", "encode", .reads = LISTING, .needs_one_thread = true},
    {"validate", .arguments = "validate"},
    IN_EACH_FORMAT("stats"),
    {"stats-thread", .arguments = "stats --scope=thread"},
    {"stats-parent", .arguments = "stats --scope=parent"},
    {"stats-frame", .arguments = "stats --scope=frame"},
    IN_EACH_FORMAT("tree"),
    IN_EACH_FORMAT("frames"),
    {"diff", .arguments = "diff"},
    {"recover", .arguments = "recover -o /dev/null"},
    {"report", .arguments = "report -o /dev/null"},
    {"to-tprof", "convert --to=tprof", .needs_one_thread = true},
    {"to-despiker", .arguments = "convert --to=despiker"},
    {"to-chrome", .arguments = "convert --to=chrome"},
    {"to-folded", .arguments = "convert --to=folded"},
    {"to-utrace", .arguments = "convert --to=utrace"},
    {"to-tprof2", .arguments = "convert --to=tprof2"},
    IN_VERSION2("dump"),
    IN_VERSION2("zones"),
    IN_VERSION2("vars"),
    IN_VERSION2("validate"),
    IN_VERSION2("stats"),
    {"stats-site-v2", "stats --by-site", .reads = VERSION2},
    IN_VERSION2("tree"),
    IN_VERSION2("frames"),
    {"report-v2", "report -o /dev/null", .reads = VERSION2},
    {"recover-v2", "recover -o /dev/null", .reads = VERSION2},
    {"from-chrome", "stats", .reads = CHROME},
    {"from-utrace", "stats", .reads = UTRACE},
    {"from-prof", "stats", .reads = EASY_PROFILER},
    {"from-csv", "stats", .reads = CSV, .needs_one_thread = true},
    LIBRARY("decoder", time_decoding),
    LIBRARY("zones", time_zones),
    LIBRARY("variables", time_variables),
    LIBRARY("classifier", time_classifying),
    LIBRARY("validator", time_validating),
    LIBRARY("parallel", time_validating_in_parallel),
    LIBRARY("slices", time_slices),
    LIBRARY("seek", time_seeking),
    LIBRARY("listing", time_listing),
    LIBRARY("encoder", time_encoding),
    LIBRARY("recorder", time_recording),
    LIBRARY("session", time_session),
    {"lib-framing", .is_framing_reader = true},
};

typedef struct cell {
    char name[48];
    const job *job;
    const shape *shape;
} cell;

static bool suits(const job *work, const shape *input)
{
    if (work->arguments == NULL && (input->is_piped || input->is_tiny))
        return false;
    if ((work->reads == EASY_PROFILER || strcmp(work->name, "diff") == 0) && input->stream.has_only_variables)
        return false; /* our writer of such files has no values, and diff needs zones */
    return input->threads > 1 ? !work->needs_one_thread : !work->is_framing_reader;
}

/* One shape is kept at a time, as all would take several gigabytes. */
static sample *sample_of(const shape *wanted, bool is_large)
{
    static const shape *kept;
    static sample sizes[2];
    for (size_t i = 0; kept != wanted && i < COUNT_OF(sizes); i++) {
        sample_release(&sizes[i]);
        sizes[i] = (sample){.stream = wanted->stream, .threads = wanted->threads};
        sizes[i].stream.part_count = 1;
        sizes[i].stream.part_size /= i == 0 ? SCALE : 1;
    }
    kept = wanted;
    return &sizes[is_large];
}

static void time_command(bench_trial *trial, const cell *of, input_file file)
{
    char against_itself[64];
    snprintf(against_itself, sizeof against_itself, "diff /proc/%d/fd/%d", (int)getpid(), file.descriptor);
    command_case command = {strcmp(of->job->name, "diff") == 0 ? against_itself : of->job->arguments, &file};
    if (of->shape->is_tiny)
        file.event_count = 1;
    (of->shape->is_piped ? time_and_memory_on_pipe : time_and_memory)(trial, &command);
}

static void time_one_size(bench_trial *trial, const cell *of, bool is_large)
{
    const input_file *file = sample_file(sample_of(of->shape, is_large), of->job->reads);
    if (of->job->is_framing_reader)
        time_framing(trial, file);
    else if (of->job->call != NULL)
        of->job->call(trial, file->stream);
    else
        time_command(trial, of, *file);
}

static void time_cell(bench_trial *trial, void *context)
{
    bench_trial smaller = {.counts_cpu_time = true};
    time_one_size(&smaller, context, false);
    time_one_size(trial, context, true);
    if (smaller.figure_count > 0)
        bench_figure(trial, "MiB_growth", trial->figures[0] / smaller.figures[0]);
    bench_figure(trial, "growth", trial->ns / smaller.ns);
}

int main(int argc, char **argv)
{
    static cell cells[COUNT_OF(shapes) * COUNT_OF(jobs)];
    static bench_case cases[COUNT_OF(cells)];
    size_t count = 0;
    for (const shape *input = shapes; input < shapes + COUNT_OF(shapes); input++) {
        for (const job *work = jobs; work < jobs + COUNT_OF(jobs); work++) {
            if (!suits(work, input))
                continue;
            cell *next = &cells[count];
            *next = (cell){.job = work, .shape = input};
            snprintf(next->name, sizeof next->name, "%s/%s", work->name, input->name);
            cases[count++] = (bench_case){next->name,      input->is_tiny ? "run" : "event", time_cell, next,
                                          .max_trials = 1, .counts_cpu_time = true};
        }
    }
    return bench_main(argc, argv, "Scaling", cases, count);
}
