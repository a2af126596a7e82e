/* The recording benchmark: each workload on each recorder that has registered. See docs/benchmarks.md. */
#include "inputs.h"
#include "trials.h"

#include <dlfcn.h>
#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_RECORDERS 32
#define MAX_CASES 256

/* At over 4 bytes a zone, this is over 1 GB. */
#define SUSTAINED_ROUNDS 32000000
#define SUSTAINED_TRIALS 3

static const struct {
    const char *name;
    double max_ratio;
} targets[] = {
    {"session/literal", 1.03},        {"session/scoped", 1.03},   {"session/irregular", 1.05},
    {"session-shared/literal", 1.05}, {"session/sites", 1.05},    {"session/next", 0.53},
    {"session/dynamic", 1.15},        {"session/sustained", 1.5}, {"tprof/literal", 1.10},
    {"tprof/irregular", 1.25},        {"tprof/next", 0.60},       {"tprof/dynamic", 1.15},
    {"tprof-null/literal", 0.03},
};

static const bench_recorder *recorders[MAX_RECORDERS];
static size_t recorder_count;

static bench_case cases[MAX_CASES];
static struct {
    recording_case recording;
    char name[96], baseline[96];
} details[MAX_CASES];
static size_t case_count;

void bench_register(const bench_recorder *recorder)
{
    bench_require(recorder_count < MAX_RECORDERS, "too many recorders");
    recorders[recorder_count++] = recorder;
}

static bool is(const char *name, const char *other)
{
    return strcmp(name, other) == 0;
}

static const bench_recorder *find_recorder(const char *name)
{
    size_t i = 0;
    while (!is(recorders[i]->name, name))
        bench_require(++i < recorder_count, "a built-in recorder is missing");
    return recorders[i];
}

static bench_workload_function *find_workload(const bench_recorder *recorder, const char *name)
{
    const bench_workload *workload = recorder->workloads;
    while (workload->name && !is(workload->name, name))
        workload++;
    return workload->run;
}

/* Only a recorder that asks for it gets the sustained workload, which fits in no buffer. */
static bool runs(const bench_recorder *recorder, const char *workload)
{
    char word[64];
    snprintf(word, sizeof word, " %s ", workload);
    return find_workload(recorder, workload) &&
           (recorder->only ? strstr(recorder->only, word) != NULL : !is(workload, "sustained"));
}

/* The others make the same calls as one of these, and would take long in single steps. */
static bool counts_instructions(const char *workload)
{
    return strstr("literal short long dynamic dynamic-long next scoped variable checkpoint", workload) !=
           NULL;
}

static void add_case(const bench_recorder *recorder, const char *workload)
{
    const bench_recorder *floor = find_recorder("floor"), *census = find_recorder("census");
    bool is_sustained = is(workload, "sustained"),
         is_zone = !is(workload, "variable") && !is(workload, "checkpoint");
    bool has_two_threads = is(workload, "two-threads");
    bench_require(case_count < MAX_CASES, "too many cases");
    bench_case *added = &cases[case_count++];
    recording_case *of = &details[case_count - 1].recording;
    char *name = details[case_count - 1].name, *baseline = details[case_count - 1].baseline;
    *of = (recording_case){recorder,
                           census,
                           find_workload(recorder, workload),
                           find_workload(census, workload),
                           .rounds = is_sustained ? SUSTAINED_ROUNDS : BENCH_ROUNDS,
                           .counts_instructions = counts_instructions(workload),
                           .threads = has_two_threads ? 2 : 1,
                           .events_per_unit = is_zone ? 2 : 1,
                           .leaves_out_writer = recorder->has_writer && !is_sustained && !has_two_threads};
    snprintf(name, sizeof details->name, "%s/%s", recorder->name, workload);
    snprintf(baseline, sizeof details->baseline, "floor/%s", runs(floor, workload) ? workload : "literal");
    *added = (bench_case){name,
                          is_zone ? "zone" : "event",
                          time_recording,
                          of,
                          recorder == floor ? NULL : baseline,
                          .max_trials = is_sustained ? SUSTAINED_TRIALS : 0,
                          .counts_cpu_time = !of->leaves_out_writer};
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++)
        if (is(name, targets[i].name))
            added->max_ratio = targets[i].max_ratio;
}

static void load_plugin(const char *path)
{
    if (!dlopen(path, RTLD_NOW))
        bench_require(false, dlerror());
}

/* Given a bare name, the loader would search its own folders and not the current one. */
static void load_plugin_file(const char *path)
{
    char file[PATH_MAX];
    snprintf(file, sizeof file, "%s%s", strchr(path, '/') ? "" : "./", path);
    load_plugin(file);
}

static void tell_of_missing_workloads(const bench_recorder *plugin)
{
    char missing[512] = "";
    for (const bench_workload *workload = find_recorder("census")->workloads; workload->name; workload++)
        if (!runs(plugin, workload->name))
            snprintf(missing + strlen(missing), sizeof missing - strlen(missing), " %s", workload->name);
    if (missing[0])
        warnx(
            "%s is left out of these workloads, for lack of their macros or of their names in BENCH_ONLY:%s",
            plugin->name, missing);
}

int main(int argc, char **argv)
{
    load_plugin("$ORIGIN/recording-shared.so");
    load_plugin("$ORIGIN/recording-archive.so");
    size_t own_count = recorder_count;
    for (char *paths = getenv("BENCH_PLUGINS"); paths && *paths;)
        load_plugin_file(strsep(&paths, ":"));
    for (size_t i = own_count; i < recorder_count; i++)
        tell_of_missing_workloads(recorders[i]);
    bench_make_inputs();
    const bench_recorder *floor = find_recorder("floor");
    for (const bench_workload *workload = find_recorder("census")->workloads; workload->name; workload++) {
        if (runs(floor, workload->name))
            add_case(floor, workload->name);
        for (size_t i = 0; i < recorder_count; i++)
            if (recorders[i] != floor && runs(recorders[i], workload->name))
                add_case(recorders[i], workload->name);
    }
    return bench_main(argc, argv, "recording", cases, case_count);
}
