#include "command_cases.h"

#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WORDS = 16, WRITE_SIZE = 128 * 1024, BARE_WRITES = 2000, TICKS_PER_MS = 10000 };

typedef struct invocation {
    const char *arguments;
    int input, output;
    int peak_file; /* 0 if the peak memory is not wanted */
    bool is_piped;
} invocation;

/* The command lies one folder above this program. */
char *command_path(void)
{
    static char path[PATH_MAX];
    if (path[0] == '\0') {
        char self[PATH_MAX];
        bench_require(realpath("/proc/self/exe", self) != NULL, "cannot find the command");
        snprintf(path, sizeof path, "%s/../tprof", dirname(self));
    }
    return path;
}

/* A child of this large process would count our memory as its own, so GNU time starts the command. */
static pid_t start_command(const invocation *run, int input, int messages)
{
    char *words[MOST_WORDS] = {"time", "--format=%M", "--output=/dev/fd/3", command_path()};
    char arguments[256];
    snprintf(arguments, sizeof arguments, "%s -", run->arguments);
    char *rest = arguments;
    for (size_t count = 4; rest != NULL && count + 1 < MOST_WORDS; count++)
        words[count] = strsep(&rest, " ");

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, run->output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, messages, STDERR_FILENO);
    if (run->peak_file > 0)
        posix_spawn_file_actions_adddup2(&actions, run->peak_file, 3);
    char **first = run->peak_file > 0 ? words : words + 3;
    pid_t child = 0;
    bench_require(posix_spawnp(&child, *first, &actions, NULL, first, environ) == 0,
                  "cannot start the command, or GNU time");
    posix_spawn_file_actions_destroy(&actions);
    return child;
}

static void run_command(const invocation *run)
{
    int ends[2] = {run->input, -1};
    bench_require(lseek(run->input, 0, SEEK_SET) == 0 && (!run->is_piped || pipe2(ends, O_CLOEXEC) == 0),
                  "cannot prepare the input");
    int messages = memfd_create("messages", MFD_CLOEXEC); /* shown only on failure */
    pid_t child = start_command(run, ends[0], messages);
    if (run->is_piped) {
        close(ends[0]);
        while (sendfile(ends[1], run->input, NULL, INT_MAX) > 0) {
        }
        close(ends[1]);
    }
    int status = 0;
    bool has_succeeded = waitpid(child, &status, 0) == child && status == 0;
    char complaint[512] = "the command failed: ";
    size_t used = strlen(complaint);
    bench_require(pread(messages, complaint + used, sizeof complaint - used - 1, 0) >= 0 && has_succeeded,
                  complaint);
    close(messages);
}

static void time_command(bench_trial *trial, invocation run, uint64_t units)
{
    run.output = open("/dev/null", O_WRONLY | O_CLOEXEC);
    bench_start(trial);
    run_command(&run);
    bench_stop(trial, (double)units);
    close(run.output);
}

static invocation invocation_of(const command_case *of)
{
    return (invocation){.arguments = of->arguments, .input = prepare_input(of->input)};
}

void run_command_into(int output, const command_case *of)
{
    invocation run = invocation_of(of);
    run.output = output;
    run_command(&run);
}

void time_per_event(bench_trial *trial, void *context)
{
    const command_case *of = context;
    invocation run = invocation_of(of);
    time_command(trial, run, of->input->event_count);
}

void time_per_run(bench_trial *trial, void *context)
{
    time_command(trial, invocation_of(context), 1);
}

static void stop_writing(bench_trial *trial, int file)
{
    bench_stop(trial, (double)lseek(file, 0, SEEK_END));
    close(file);
    bench_figure(trial, "MB_per_s", 1000 / bench_ns_per_unit(trial));
}

void time_per_byte_written(bench_trial *trial, void *context)
{
    invocation run = invocation_of(context);
    run.output = open_scratch_file();
    bench_start(trial);
    run_command(&run);
    stop_writing(trial, run.output);
}

void time_bare_write(bench_trial *trial, void *context)
{
    (void)context;
    static char text[WRITE_SIZE];
    memset(text, 'x', sizeof text);
    int file = open_scratch_file();
    bench_start(trial);
    for (size_t i = bench_scaled(BARE_WRITES); i > 0; i--)
        write_whole(file, text, sizeof text);
    stop_writing(trial, file);
}

void time_slice(bench_trial *trial, void *context)
{
    const command_case *of = context;
    invocation run = invocation_of(of);
    uint64_t start = of->input->middle_time;
    char arguments[128];
    snprintf(arguments, sizeof arguments, "%s --start=%" PRIu64 "ticks --end=%" PRIu64 "ticks", of->arguments,
             start, start + TICKS_PER_MS);
    run.arguments = arguments;
    run.output = open_scratch_file();
    bench_start(trial);
    run_command(&run);
    bench_stop(trial, 1);
    bench_require(lseek(run.output, 0, SEEK_END) > 0, "the slice is empty");
    close(run.output);
}

static void time_with_peak(bench_trial *trial, const command_case *of, bool is_piped)
{
    invocation run = invocation_of(of);
    run.is_piped = is_piped;
    run.peak_file = open_scratch_file();
    time_command(trial, run, of->input->event_count);
    char kibibytes[32] = "";
    bench_require(pread(run.peak_file, kibibytes, sizeof kibibytes - 1, 0) > 0, "GNU time gave no peak");
    close(run.peak_file);
    bench_figure(trial, "peak_MiB", strtod(kibibytes, NULL) / 1024);
}

void time_and_memory(bench_trial *trial, void *context)
{
    time_with_peak(trial, context, false);
}

void time_and_memory_on_pipe(bench_trial *trial, void *context)
{
    time_with_peak(trial, context, true);
}
