/* Chooses the failures worth showing in full, shrinks them, and saves them with a replay command. */
#ifndef CONFORMANCE_RUNNER_FAILURES_H
#define CONFORMANCE_RUNNER_FAILURES_H

#include "results.h"

void follow_up_failures(suite_run *run, connection *line);

/* Prints the words so that a POSIX shell reads them back. */
void output_shell_words(output *out, char *const *words, size_t count);

#endif
