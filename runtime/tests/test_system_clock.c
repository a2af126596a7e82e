#include "runtime/platform/platform.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <tprof/tprof.h>

/* Each reading lies between two of the monotonic clock, so a busy machine only widens what is allowed. */
static void expect_recorded_time_to_follow_the_monotonic_clock(void)
{
    uint8_t buffer[64];
    tprof_recorder recorder;
    tprof_clock clock = tprof_system_clock();
    uint64_t before_start = tprof_os_monotonic_ns();
    tprof_recorder_init(&recorder, buffer, sizeof buffer, clock);
    uint64_t after_start = tprof_os_monotonic_ns();
    nanosleep(&(struct timespec){0, 100000000}, NULL);
    uint64_t before_end = tprof_os_monotonic_ns();
    TPROF_ADD_CHECKPOINT(&recorder);
    uint64_t after_end = tprof_os_monotonic_ns();

    size_t used = 0;
    tprof_event event;
    const uint8_t *bytes = tprof_recorder_data(&recorder, &used);
    cr_assert_eq(tprof_read_event(bytes, used, 0, &event), TPROF_OK);
    double recorded_ns = (double)event.time * TPROF_NS_PER_TICK;
    cr_assert_geq(recorded_ns, (double)(before_end - after_start) * 0.9999);
    cr_assert_leq(recorded_ns, (double)(after_end - before_start) * 1.0001);
}

Test(system_clock, follows_the_monotonic_clock)
{
    expect_recorded_time_to_follow_the_monotonic_clock();
}

Test(system_clock, can_be_told_to_be_the_monotonic_clock)
{
    setenv("TPROF_CLOCK", "monotonic", 1);
    cr_assert_eq(tprof_system_clock().frequency, TPROF_NS_PER_SECOND);
    expect_recorded_time_to_follow_the_monotonic_clock();
}
