/* Sees to it that nothing an adapter starts outlives the run, however the run ends. */
#ifndef CONFORMANCE_RUNNER_GUARD_H
#define CONFORMANCE_RUNNER_GUARD_H

#include <stdbool.h>

/* From here on orphans become our children, and a signal to stop only sets was_interrupted. */
void begin_guard(void);

bool was_interrupted(void);

/* Kills what the adapters have left outside their process groups, and tells whether there was any.
 * No adapter may be running. */
bool kill_strays(void);

/* Kills the strays, then lets the signal, if one came, end the command. */
void end_guard(void);

#endif
