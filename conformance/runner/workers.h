/* Runs planned cases on several threads, each with its own line to the adapter. */
#ifndef CONFORMANCE_RUNNER_WORKERS_H
#define CONFORMANCE_RUNNER_WORKERS_H

#include "expectations.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct worker {
    struct crew *crew;
    pthread_t thread;
    connection line;
    case_store store;
} worker;

typedef struct crew {
    suite_run *run;
    worker *workers;
    unsigned absent_modes; /* their cases are skipped unasked */
    mistake_reach reach;

    _Atomic(const char *) stop_reason; /* NULL while the run goes on */
    atomic_bool found_children;
    atomic_size_t next, started, passes, time_outs, breakdowns, reseeded;
    size_t end, selected;
} crew;

void hire_crew(crew *team, suite_run *run, adapter program);

/* If the simplest request gets no proper reply, adds it to the plan as a failure and stops the run. */
void check_serving(crew *team);

/* Goes on from the last call, up to but not including case `end`. */
void run_cases_until(crew *team, size_t end);

void dismiss_crew(crew *team);

#endif
