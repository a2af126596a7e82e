/* Chooses the system clock, and measures the CPU counter's frequency against the monotonic clock. */
#include "system_clock.h"

#include <tprof/clock.h>

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static tprof_clock chosen_clock;

uint64_t tprof_internal_read_ns(clockid_t clock)
{
    struct timespec now = {0, 0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * TPROF_NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

static uint64_t read_monotonic_clock(void *context)
{
    (void)context;
    return tprof_internal_read_ns(CLOCK_MONOTONIC);
}

#if defined(TPROF_HAS_CPU_COUNTER) && defined(__linux__)

#define CALIBRATION_STEP_NS 2000000
#define CALIBRATION_STEPS 2
#define CALIBRATION_MAX_ERROR 5e-5

/* Linux keeps time by the counter only while it finds it steady, and equal on all CPUs. */
static bool kernel_trusts_counter(void)
{
    char name[32] = "";
    FILE *file = fopen("/sys/devices/system/clocksource/clocksource0/current_clocksource", "re");
    if (!file)
        return false;
    bool has_name = fgets(name, sizeof name, file) != NULL;
    fclose(file);
    return has_name && (strcmp(name, "tsc\n") == 0 || strcmp(name, "arch_sys_counter\n") == 0);
}

typedef struct clock_pairing {
    uint64_t counter, ns;
    uint64_t width_ns; /* the counter was read within half of this from `ns` */
} clock_pairing;

/* The tightest of many tries, since an interrupt can land in any one. */
static clock_pairing pair_clocks(void)
{
    clock_pairing best = {0, 0, UINT64_MAX};
    for (int i = 0; i < 64; i++) {
        uint64_t before = read_monotonic_clock(NULL), counter = tprof_cpu_counter();
        uint64_t width = read_monotonic_clock(NULL) - before;
        if (width < best.width_ns)
            best = (clock_pairing){counter, before + width / 2, width};
    }
    return best;
}

/* Answers 0 if the error cannot be bounded in the time allowed. It spins, as a sleep may overrun. */
static uint64_t measure_counter_frequency(void)
{
    clock_pairing first = pair_clocks();
    for (uint64_t step = 1; step <= CALIBRATION_STEPS; step++) {
        while (read_monotonic_clock(NULL) < first.ns + step * CALIBRATION_STEP_NS)
            continue;
        clock_pairing last = pair_clocks();
        double ns = (double)(last.ns - first.ns), counts = (double)(int64_t)(last.counter - first.counter);
        if (counts > 0 &&
            (double)(first.width_ns + last.width_ns) / 2 / ns + 1 / counts <= CALIBRATION_MAX_ERROR)
            return (uint64_t)(counts * TPROF_NS_PER_SECOND / ns);
    }
    return 0;
}

static void prefer_cpu_counter(void)
{
    const char *wanted = getenv("TPROF_CLOCK");
    if ((wanted && strcmp(wanted, "monotonic") == 0) || !kernel_trusts_counter())
        return;
    uint64_t frequency = measure_counter_frequency();
    if (frequency != 0)
        chosen_clock = (tprof_clock){tprof_read_cpu_counter, NULL, frequency};
}

#else

static void prefer_cpu_counter(void)
{
}

#endif

static void choose_system_clock(void)
{
    int saved_errno = errno;
    chosen_clock = (tprof_clock){read_monotonic_clock, NULL, TPROF_NS_PER_SECOND};
    prefer_cpu_counter();
    errno = saved_errno;
}

tprof_clock tprof_system_clock(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_system_clock);
    return chosen_clock;
}
