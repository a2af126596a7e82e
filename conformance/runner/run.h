/* One run of the suite against one adapter. */
#ifndef CONFORMANCE_RUNNER_RUN_H
#define CONFORMANCE_RUNNER_RUN_H

#include "results.h"

/* Dies if the adapter cannot be started, or the options select no case. */
void run_suite(suite_run *run, const run_options *options);
void free_run(suite_run *run);

#endif
