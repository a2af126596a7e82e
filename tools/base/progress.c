#include "message.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_DELAY_MS = 300, INTERVAL_MS = 100 };

static atomic_bool is_shown;

void progress_show(const char *activity, uint64_t done, uint64_t total, const char *unit)
{
    static int64_t next_ms;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    int64_t now_ms = (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
    if (next_ms == 0)
        next_ms = isatty(STDERR_FILENO) ? now_ms + FIRST_DELAY_MS : INT64_MAX;
    if (now_ms < next_ms)
        return;
    next_ms = now_ms + INTERVAL_MS;
    is_shown = true;
    if (total > 0)
        fprintf(stderr, "\r%s: %" PRIu64 " of %" PRIu64 " %s (%" PRIu64 "%%)\033[K", activity, done, total,
                unit, done * 100 / total);
    else
        fprintf(stderr, "\r%s: %" PRIu64 " %s\033[K", activity, done, unit);
}

void progress_clear(void)
{
    if (atomic_exchange(&is_shown, false))
        fputs("\r\033[K", stderr);
}
