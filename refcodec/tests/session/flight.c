#include "scenarios.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

static atomic_ullong now_ms;
static pthread_barrier_t barrier;

static uint64_t read_set_clock(void *unused)
{
    (void)unused;
    return now_ms;
}

static void *idle_in_a_zone(void *unused)
{
    TPROF_NAME_THREAD(tprof_thread(), "idle");
    TPROF_BEGIN(tprof_thread(), "asleep");
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return unused;
}

static void dump_on_demand(void)
{
    start_with((tprof_session_options){.flight_mib = 1, .clock = {read_set_clock, NULL, 1000}});
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_t idle = spawn(idle_in_a_zone, NULL);
    pthread_barrier_wait(&barrier);
    CHECK(tprof_session_flush() == 0);
    TPROF_NAME_THREAD(tprof_thread(), "busy");
    TPROF_BEGIN(tprof_thread(), "outer");
    TPROF_BEGIN(tprof_thread(), "forgotten");
    record_numbered(10000);
    TPROF_NEXT(tprof_thread(), "inner");
    record_numbered(60000);
    now_ms = 5;
    CHECK(tprof_session_dump(NULL) == 0 && tprof_session_dump(NULL) == 0 && tprof_session_dump("named") == 0);
    CHECK(tprof_session_dump("missing/file") == ENOENT);
    pthread_barrier_wait(&barrier);
    pthread_join(idle, NULL);
}

static void dump_deep_nesting(void)
{
    start_with((tprof_session_options){.flight_mib = 1});
    for (int i = 0; i < 1030; i++)
        TPROF_BEGIN(tprof_thread(), "level");
    for (int i = 0; i < 8000; i++)
        TPROF_INT_VALUE(tprof_thread(),
                        "a variable whose name is long enough to push the zones out of the window "
                        "in few calls, which keeps this test short, even under the slowest sanitizer",
                        i);
}

static void run_frame_for(unsigned ms)
{
    TPROF_ZONE(tprof_thread(), "tick");
    now_ms += ms;
}

static void dump_slow_frames(void)
{
    start_with((tprof_session_options){.flight_mib = 1,
                                       .clock = {read_set_clock, NULL, 1000},
                                       .slow_frame_ns = 20000000,
                                       .frame_name = "tick",
                                       .max_dumps = 2});
    TPROF_BEGIN(tprof_thread(), "long, but no frame");
    run_frame_for(20);
    run_frame_for(20);
    TPROF_END(tprof_thread());
    run_frame_for(21);
    wait_for_input();
    run_frame_for(22);
    wait_for_input();
    run_frame_for(23);
}

/* Several times the window follows the slow frame before anything is drained. */
static void bury_a_slow_frame(void)
{
    start_with((tprof_session_options){.thread_buffer_size = 8 << 20,
                                       .flight_mib = 1,
                                       .clock = {read_set_clock, NULL, 1000},
                                       .slow_frame_ns = 1,
                                       .frame_name = "tick"});
    char name[TPROF_MAX_NAME] = "";
    memset(name, 'n', sizeof name - 1);
    run_frame_for(1);
    for (int i = 0; i < 12000; i++) {
        TPROF_ZONE(tprof_thread(), name);
    }
}

const scenario flight_scenarios[] = {
    {"flight", dump_on_demand},
    {"flight-deep", dump_deep_nesting},
    {"flight-slow", dump_slow_frames},
    {"flight-buried", bury_a_slow_frame},
    {NULL, NULL},
};
