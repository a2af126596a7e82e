/* A child process on three pipes, in a process group of its own. */
#ifndef CONFORMANCE_RUNNER_PROCESS_H
#define CONFORMANCE_RUNNER_PROCESS_H

#include "conformance/cases/view.h"

#include <sys/types.h>

typedef struct process {
    pid_t id; /* 0 when none is running */
    int input, output, errors;
    int input_watch; /* the child's end of its input, which shows what it has left unread */
    int exit_watch;
} process;

typedef enum ending {
    ENDED_EXITED,
    ENDED_ANSWERED, /* the reply is whole, and the process runs on */
    ENDED_SIGNALLED,
    ENDED_TIMED_OUT,
    ENDED_FLOODED,
    ENDED_GARBLED, /* what it sent is no reply of the persistent protocol */
    ENDED_SILENT,  /* it timed out while a reply of that protocol was due */
    ENDED_QUIT,    /* it exited while one was due */
    ENDED_INTERRUPTED
} ending;

typedef struct reply {
    ending ending;
    int status; /* or the signal */
    output out;
    output errors; /* the first and last parts, if there was much */
    bool ignored_input;
    bool left_children;
} reply;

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

#endif
