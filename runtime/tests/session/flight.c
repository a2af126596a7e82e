#include "scenarios.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pthread_barrier_t barrier;

static void *idle_in_a_zone(void *unused)
{
    TPROF_NAME_THREAD(tprof_thread(), "idle");
    TPROF_ZONE(tprof_thread(), "asleep");
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return unused;
}

static void dump_on_demand(void)
{
    start_with((tprof_session_options){.flight_mib = 1, .clock = set_clock()});
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_t idle = spawn(idle_in_a_zone, NULL);
    pthread_barrier_wait(&barrier);
    CHECK(tprof_session_flush() == 0);
    TPROF_NAME_THREAD(tprof_thread(), "busy");
    TPROF_ZONE(tprof_thread(), "outer");
    TPROF_ZONE(tprof_thread(), "forgotten");
    record_numbered(10000);
    TPROF_NEXT(tprof_thread(), "inner");
    record_numbered(50000);
    pass_ms(5);
    CHECK(tprof_session_dump(NULL) == 0 && tprof_session_dump(NULL) == 0 && tprof_session_dump("named") == 0);
    CHECK(tprof_session_dump("missing/file") == ENOENT);
    pthread_barrier_wait(&barrier);
    pthread_join(idle, NULL);
}

/* Over twice a window of 1 MiB. */
static void flood_the_window(void)
{
    static char line[8000];
    memset(line, 'x', sizeof line - 1);
    for (int i = 0; i < 300; i++)
        TPROF_MARK(tprof_thread(), line);
}

static void dump_deep_nesting(void)
{
    start_with((tprof_session_options){.flight_mib = 1});
    for (int i = 0; i < 1030; i++)
        TPROF_BEGIN(tprof_thread(), "level");
    flood_the_window();
}

static void run_frame_for(unsigned ms)
{
    TPROF_ZONE(tprof_thread(), "tick");
    pass_ms(ms);
}

static void dump_slow_frames(void)
{
    start_with((tprof_session_options){.flight_mib = 1,
                                       .clock = set_clock(),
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
                                       .clock = set_clock(),
                                       .slow_frame_ns = 1,
                                       .frame_name = "tick"});
    run_frame_for(1);
    flood_the_window();
}

static void outgrow_the_window(void)
{
    start_with((tprof_session_options){.flight_mib = 1, .clock = set_clock(), .slow_frame_ns = 100000000});
    TPROF_ZONE(tprof_thread(), "Frame");
    TPROF_MARK(tprof_thread(), "forgotten");
    pass_ms(489);
    flood_the_window();
    CHECK(tprof_session_flush() == 0);
    pass_ms(11);
}

static void pass_slow_boundaries(void)
{
    start_with((tprof_session_options){.flight_mib = 1, .clock = set_clock(), .slow_frame_ns = 20000000});
    pass_ms(100);
    for (int i = 0; i < 3; i++) {
        TPROF_FRAME(tprof_thread());
        CHECK(tprof_session_flush() == 0);
        pass_ms(20 + (unsigned)i);
    }
}

static void dump_three_times(void)
{
    record_numbered(1);
    for (int i = 0; i < 3; i++)
        CHECK(tprof_session_dump(NULL) == 0);
}

static void dump_after_meddling(void)
{
    TPROF_MARK(tprof_thread(), "before");
    CHECK(tprof_session_flush() == 0);
    TPROF_MARK(tprof_thread(), "after");
    if (strcmp(arguments[0], "removed") == 0)
        CHECK(remove("out") == 0);
    else
        CHECK(tprof_session_dump(arguments[0]) == 0);
}

static void dump_before_a_helper(void)
{
    TPROF_MARK(tprof_thread(), "parent");
    CHECK(tprof_session_dump(NULL) == 0);
    run_helper("few");
}

static int recurse(volatile const int *depth)
{
    volatile int deeper = *depth + 1;
    return deeper == 0 ? 0 : recurse(&deeper) + deeper;
}

static void *crash(void *how)
{
    static int *volatile nowhere;
    TPROF_ZONE(tprof_thread(), "dying");
    if (strcmp(how, "abort") == 0)
        abort();
    if (strcmp(how, "overflow") == 0)
        recurse(&(int){0});
    if (strcmp(how, "fault") == 0)
        *nowhere = 1; /* NOLINT(clang-analyzer-core.NullDereference) */
    say("ready");
    for (;;)
        record_numbered(100);
}

static void die_in_a_zone(void)
{
    record_numbered(3);
    run_on_thread(crash, arguments[0]);
}

const scenario flight_scenarios[] = {
    {"flight", dump_on_demand},
    {"flight-deep", dump_deep_nesting},
    {"flight-slow", dump_slow_frames},
    {"flight-buried", bury_a_slow_frame},
    {"flight-outgrown", outgrow_the_window},
    {"flight-boundaries", pass_slow_boundaries},
    {"three-dumps", dump_three_times},
    {"dump-then-helper", dump_before_a_helper},
    {"meddle", dump_after_meddling},
    {"die", die_in_a_zone},
    {NULL, NULL},
};
