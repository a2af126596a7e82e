/* Finds out whether an adapter has an optional mode. It may meet one that it lacks with a usage error or
 * worse. */
#ifndef CONFORMANCE_RUNNER_PROBE_H
#define CONFORMANCE_RUNNER_PROBE_H

#include "adapter.h"

typedef enum presence { MODE_PRESENT, MODE_DECLINED, MODE_DOUBTFUL } presence;

presence probe_mode(connection *line, adapter_mode mode);

#endif
