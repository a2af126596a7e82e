#include "runner.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t stopping = PTHREAD_COND_INITIALIZER;
static pthread_t thread;
static bool is_beating;
static double interval;

static struct progress {
    const char *activity, *unit;
    size_t done, total;
} latest;

static void *beat(void *unused)
{
    double start = seconds_now();
    pthread_mutex_lock(&lock);
    while (is_beating) {
        double due = seconds_now() + interval;
        struct timespec until = {(time_t)due, (long)((due - (double)(time_t)due) * 1e9)};
        if (pthread_cond_clockwait(&stopping, &lock, CLOCK_MONOTONIC, &until) != ETIMEDOUT)
            continue;
        if (latest.activity == NULL)
            fprintf(stderr, "waiting for the adapter after %.0f s\n", seconds_now() - start);
        else if (latest.total == 0)
            fprintf(stderr, "%s: %zu %s after %.0f s\n", latest.activity, latest.done, latest.unit,
                    seconds_now() - start);
        else
            fprintf(stderr, "%s: %zu of %zu %s after %.0f s\n", latest.activity, latest.done, latest.total,
                    latest.unit, seconds_now() - start);
    }
    pthread_mutex_unlock(&lock);
    return unused;
}

void start_heartbeat(double interval_seconds)
{
    const double longest = 1e9;
    interval = interval_seconds < longest ? interval_seconds : longest;
    is_beating = interval > 0 && !isatty(STDERR_FILENO);
    if (is_beating && (errno = pthread_create(&thread, NULL, beat, NULL)) != 0)
        die_with_cause("cannot start a thread");
}

void stop_heartbeat(void)
{
    if (!is_beating)
        return;
    pthread_mutex_lock(&lock);
    is_beating = false;
    pthread_cond_signal(&stopping);
    pthread_mutex_unlock(&lock);
    pthread_join(thread, NULL);
}

void note_progress(const char *activity, size_t done, size_t total, const char *unit)
{
    pthread_mutex_lock(&lock);
    latest = (struct progress){activity, unit, done, total};
    progress_show(activity, done, total, unit);
    pthread_mutex_unlock(&lock);
}
