/* Chooses the system clock, and measures the CPU counter's frequency against the monotonic clock. */
#include "../platform/platform.h"

#include <tprof/clock.h>

#include <string.h>

static uint64_t read_monotonic_clock(void *context)
{
    (void)context;
    return tprof_os_monotonic_ns();
}

#ifdef TPROF_HAS_CPU_COUNTER

#define CALIBRATION_STEP_NS 2000000
#define CALIBRATION_STEPS 4
#define CALIBRATION_MAX_ERROR 5e-5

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
    best.width_ns += tprof_os_monotonic_step_ns();
    return best;
}

/* Returns 0 if the error cannot be bounded in the time allowed. It spins, as a sleep may overrun. */
static uint64_t measure_counter_frequency(void)
{
    clock_pairing first = pair_clocks();
    for (uint64_t step = 1; step <= CALIBRATION_STEPS; step++) {
        for (uint64_t now = first.ns; now != 0 && now < first.ns + step * CALIBRATION_STEP_NS;)
            now = read_monotonic_clock(NULL);
        clock_pairing last = pair_clocks();
        double ns = (double)(last.ns - first.ns), counts = (double)(int64_t)(last.counter - first.counter);
        if (counts > 0 &&
            (double)(first.width_ns + last.width_ns) / 2 / ns + 1 / counts <= CALIBRATION_MAX_ERROR)
            return (uint64_t)(counts * TPROF_NS_PER_SECOND / ns);
    }
    return 0;
}

/* Returns 0 if the counter is not to be used. */
static uint64_t choose_counter_frequency(void)
{
    char wanted[16];
    tprof_os_caller caller;
    tprof_os_enter(&caller, false);
    tprof_os_get_setting("TPROF_CLOCK", wanted, sizeof wanted);
    bool may_count = strcmp(wanted, "monotonic") != 0 && tprof_os_counter_is_steady();
    uint64_t frequency = may_count ? measure_counter_frequency() : 0;
    tprof_os_leave(&caller);
    return frequency;
}

#endif

tprof_clock tprof_system_clock(void)
{
#ifdef TPROF_HAS_CPU_COUNTER
    static _Atomic uint64_t frequency = UINT64_MAX; /* if threads race to measure it, the first is kept */
    uint64_t unknown = UINT64_MAX;
    if (frequency == unknown)
        atomic_compare_exchange_strong(&frequency, &unknown, choose_counter_frequency());
    if (frequency != 0)
        return (tprof_clock){tprof_read_cpu_counter, NULL, frequency};
#endif
    return (tprof_clock){read_monotonic_clock, NULL, TPROF_NS_PER_SECOND};
}
