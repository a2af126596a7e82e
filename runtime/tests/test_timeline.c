/* What no scenario can do to the CPU's counter, of which a word holds only the low bits. */
#include "runtime/session/track.h"

#include <criterion/criterion.h>

#define HOUR (UINT64_C(3600) * TPROF_NS_PER_SECOND)

static uint64_t counter;
static tprof_timeline timeline;
static tprof_position thread;

static uint64_t read_counter(void *unused)
{
    (void)unused;
    return counter;
}

static void begin_at(uint64_t first)
{
    counter = first;
    tprof_begin_timeline(&timeline, (tprof_clock){read_counter, NULL, TPROF_NS_PER_SECOND});
    thread = timeline.now;
}

static void begin_round_at(uint64_t reading)
{
    counter = reading;
    tprof_refresh_timeline(&timeline);
}

static uint64_t time_of_event_at(uint64_t reading)
{
    tprof_advance(&timeline, &thread, tprof_counter_of_word(&timeline, &thread, tprof_make_word(reading, 0)));
    return thread.time;
}

Test(timeline, a_thread_may_sleep_for_longer_than_a_word_can_tell)
{
    begin_at(5);
    for (uint64_t hours = 7; hours < 100; hours += 7) {
        begin_round_at(5 + hours * HOUR + 1000);
        cr_assert_eq(time_of_event_at(5 + hours * HOUR), hours * HOUR);
    }
}

Test(timeline, time_goes_on_after_a_restart_whatever_the_low_bits_were)
{
    for (uint64_t uptime = HOUR; uptime < 30 * HOUR; uptime += HOUR) {
        begin_at(uptime);
        begin_round_at(900);
        cr_assert_eq(time_of_event_at(uptime + 50), 50);
        uint64_t start = time_of_event_at(100);
        cr_assert_eq(start, 50);
        cr_assert_eq(time_of_event_at(400), start + 300);
    }
}

Test(timeline, time_stands_through_a_small_step_back)
{
    begin_at(HOUR);
    cr_assert_eq(time_of_event_at(HOUR + 1000), 1000);
    cr_assert_eq(time_of_event_at(HOUR + 900), 1000);
    cr_assert_eq(time_of_event_at(HOUR + 1001), 1001);
}
