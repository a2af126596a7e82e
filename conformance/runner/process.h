/* The adapter under test, as processes: how one is started, fed and timed, and how none outlives the run. */
#ifndef CONFORMANCE_RUNNER_PROCESS_H
#define CONFORMANCE_RUNNER_PROCESS_H

#include "conformance/judge/judge.h"

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* process.c: a child process on three pipes, in a process group of its own. */

typedef struct process {
    pid_t id; /* 0 when none is running */
    int input, output, errors;
    int input_watch; /* the child's end of its input, which shows what it has left unread */
    int exit_watch;
} process;

typedef struct exchange {
    view input;
    size_t piece_size;
    double seconds;
    double seconds_per_byte; /* earned by output, so that slow and steady work is no hang */
    size_t output_limit;
    bool (*is_answered)(view out); /* NULL closes the input, and waits for the process to exit */
} exchange;

/* Dies if the program cannot be started. */
void start_process(process *child, char *const *arguments);

/* Unless the reply is ENDED_ANSWERED, the process and its group are gone afterwards. */
void exchange_with(process *child, const exchange *request, reply *answer);

/* Kills the process and its group at once. */
void stop_process(process *child, reply *answer);

double seconds_now(void);

/* How long an adapter may take over one case. */

typedef struct time_limit {
    double seconds, seconds_per_byte;
    double last_asked, used;
} time_limit;

/* It is asked many times a second. A longer step means that the runner itself was suspended or starved,
 * which is not the adapter's fault. */
static inline bool is_overdue(time_limit *limit, double now, size_t bytes_printed)
{
    const double longest_step = 0.25;
    limit->used += now - limit->last_asked < longest_step ? now - limit->last_asked : longest_step;
    limit->last_asked = now;
    return limit->used > limit->seconds + limit->seconds_per_byte * (double)bytes_printed;
}

/* guard.c: sees to it that nothing an adapter starts outlives the run, however the run ends. */

/* From here on orphans become our children, and a signal to stop only sets was_interrupted. */
void begin_guard(void);

bool was_interrupted(void);

/* Kills what the adapters have left outside their process groups, and tells whether there was any.
 * No adapter may be running. */
bool kill_strays(void);

/* Kills the strays, then lets the signal, if one came, end the command. */
void end_guard(void);

/* adapter.c: puts cases to the adapter under test: a process for each, or one that serves them all. */

typedef struct adapter {
    char *const *command;
    size_t command_size;
    bool serves;
    double seconds; /* for a small case; a large one gets more */
} adapter;

/* One thread's line to the adapter. Start it zeroed but for `program`. */
typedef struct connection {
    adapter program;
    reply answer; /* to the last case */

    /* Private. */
    process child;
    output request;
} connection;

/* Whether it exits 77 in the mode serve. Call it before any case. */
bool declines_to_serve(connection *line);

void ask_adapter(connection *line, const test_case *test);

/* The same under any name for the mode. */
void ask_in_mode(connection *line, const char *mode, const test_case *test);

void close_connection(connection *line);

/* probe.c: finds out whether an adapter has an optional mode. It may meet one that it lacks with a usage
 * error or worse. */

typedef enum presence { MODE_PRESENT, MODE_DECLINED, MODE_DOUBTFUL } presence;

presence probe_mode(connection *line, adapter_mode mode);

#endif
