/* The command on foreign files, against the baseline loop on a raw stream of the same zones. */
#include "bench/reading/library_cases.h"
#include "prof_file.h"

#include <stdlib.h>
#include <string.h>

/* Five million zones. */
#define STREAM_SIZE 138200000

typedef struct sample {
    workload stream;
    FILE *prof, *utrace;
} sample;

static sample one_thread = {
    .stream = {.part_size = STREAM_SIZE, .part_count = 1, .zones_per_checkpoint = 2000}};
static sample many_threads = {
    .stream = {.part_size = STREAM_SIZE / 16, .part_count = 16, .zones_per_checkpoint = 2000}};

/* A shell line, in which `tprof` also reports its peak memory, and $PROF and $UTRACE are the files. */
typedef struct command {
    sample *files;
    const char *line;
} command;

typedef struct outcome {
    uint64_t calls, peak_kib;
} outcome;

static outcome run(const sample *files, const char *line)
{
    char script[512];
    snprintf(script, sizeof script,
             "exec 2>&1; tprof() { /usr/bin/time -f peak=%%M \"${TPROF_BUILD:-build}/tprof\" \"$@\"; };"
             "PROF=/dev/fd/%d UTRACE=/dev/fd/%d; %s",
             fileno(files->prof), fileno(files->utrace), line);
    FILE *printed = popen(script, "r");
    bench_require(printed != NULL, "cannot start the shell");
    outcome result = {0};
    for (char text[1024]; fgets(text, sizeof text, printed) != NULL;) {
        const char *calls = strstr(text, "\"calls\":");
        if (calls != NULL)
            result.calls += strtoull(strchr(calls, ':') + 1, NULL, 10);
        else if (strncmp(text, "peak=", strlen("peak=")) == 0)
            result.peak_kib = strtoull(text + strlen("peak="), NULL, 10);
    }
    bench_require(pclose(printed) == 0, "the command failed");
    return result;
}

static void prepare(sample *files)
{
    if (files->prof != NULL)
        return;
    files->prof = tmpfile();
    files->utrace = tmpfile();
    bench_require(files->prof != NULL && files->utrace != NULL, "cannot create a scratch file");
    write_prof_file(files->prof, prepare_workload(&files->stream));
    bench_require(fflush(files->prof) == 0, "cannot write the .prof file");
    run(files, "tprof convert --to=utrace $PROF >$UTRACE");
}

static void time_command(bench_trial *trial, void *context)
{
    const command *timed = context;
    const workload *stream = &timed->files->stream;
    prepare(timed->files);
    bench_start(trial);
    outcome result = run(timed->files, timed->line);
    bench_stop(trial, (double)stream->event_count);
    bench_require(strstr(timed->line, "stats") == NULL || result.calls == stream->zone_count,
                  "the statistics differ from what was written");
    bench_figure(trial, "zones", (double)stream->zone_count);
    bench_figure(trial, "peak_MiB", (double)result.peak_kib / 1024);
}

#define BASELINE(files)                                                                                      \
    {                                                                                                        \
        "baseline/" #files, "event", time_baseline, .context = &(files).stream                               \
    }
#define COMMAND(name, files, line, ratio)                                                                    \
    {                                                                                                        \
        name "/" #files, "event", time_command, &(command){&(files), line}, "baseline/" #files,              \
            .max_ratio = (ratio), .max_trials = 5                                                            \
    }

static const bench_case cases[] = {
    BASELINE(one_thread),
    COMMAND("prof-stats", one_thread, "tprof stats --format=jsonl $PROF", 4),
    COMMAND("prof-stats-pipe", one_thread, "cat $PROF | tprof stats --format=jsonl -", 4),
    COMMAND("utrace-stats", one_thread, "tprof stats --format=jsonl $UTRACE", 0),
    COMMAND("utrace-stats-pipe", one_thread, "cat $UTRACE | tprof stats --format=jsonl -", 0),
    COMMAND("utrace-to-utrace", one_thread, "tprof convert --to=utrace $UTRACE >/dev/null", 0),
    BASELINE(many_threads),
    COMMAND("prof-stats", many_threads, "tprof stats --format=jsonl $PROF", 4),
    COMMAND("prof-stats-pipe", many_threads, "cat $PROF | tprof stats --format=jsonl -", 4),
};

int main(int argc, char **argv)
{
    return bench_main(argc, argv, "Foreign formats", cases, sizeof cases / sizeof *cases);
}
