/* Reading through the command, timed as whole processes on files that are in the page cache. */
#ifndef BENCH_READING_COMMAND_CASES_H
#define BENCH_READING_COMMAND_CASES_H

#include "bench/measure.h"
#include "inputs.h"

typedef struct command_case {
    const char *arguments; /* split at spaces; the file follows them */
    input_file *input;
} command_case;

char *command_path(void);

/* Untimed, with standard output going to a descriptor. */
void run_command_into(int output, const command_case *of);

/* The context of each is a command_case. */

void time_per_event(bench_trial *trial, void *context);
void time_per_run(bench_trial *trial, void *context);

/* The output goes to a file, and the unit is one of its bytes. */
void time_per_byte_written(bench_trial *trial, void *context);

/* Adds --start and --end for one millisecond in the middle. The unit is a run. */
void time_slice(bench_trial *trial, void *context);

/* Per event, with the figure peak_MiB. */
void time_and_memory(bench_trial *trial, void *context);
void time_and_memory_on_pipe(bench_trial *trial, void *context);

/* The floor for time_per_byte_written. It has no context. */
void time_bare_write(bench_trial *trial, void *context);

#endif
