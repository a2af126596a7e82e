/* How long an adapter may take over one case. */
#ifndef CONFORMANCE_RUNNER_TIME_LIMIT_H
#define CONFORMANCE_RUNNER_TIME_LIMIT_H

#include <stdbool.h>
#include <stddef.h>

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

#endif
