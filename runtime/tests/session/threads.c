#include "scenarios.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static pthread_barrier_t barrier;
static atomic_uint running;
static atomic_bool should_end;

static void *record_many(void *name)
{
    TPROF_NAME_THREAD(tprof_thread(), name);
    TPROF_ZONE(tprof_thread(), "all");
    errno = EDOM;
    record_numbered(10000);
    CHECK(errno == EDOM);
    running--;
    return NULL;
}

/* Flushing without pause catches the threads in the middle of their calls. */
static void flush_while_threads_record(void)
{
    start_with((tprof_session_options){.thread_buffer_size = 16 << 10});
    running = 3;
    pthread_t threads[] = {spawn(record_many, "a"), spawn(record_many, "b"), spawn(record_many, "c")};
    while (running > 0)
        CHECK(tprof_session_flush() == 0);
    for (size_t i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    stop_and_report();
}

static void *record_once(void *number)
{
    char name[16];
    snprintf(name, sizeof name, "%d", *(int *)number);
    if (*(int *)number < TPROF_MAX_THREADS)
        TPROF_NAME_THREAD(tprof_thread(), name);
    TPROF_ZONE(tprof_thread(), name);
    return NULL;
}

static void run_threads_in_turn(void)
{
    start_with((tprof_session_options){.thread_buffer_size = 16 << 10});
    for (int i = 0; i < 1100; i++)
        run_on_thread(record_once, &i);
    stop_and_report();
}

static void *record_and_wait(void *unused)
{
    TPROF_ZONE(tprof_thread(), "waiting");
    if (pthread_barrier_wait(&barrier) != 0)
        CHECK(tprof_session_flush() == 0);
    pthread_barrier_wait(&barrier);
    return unused;
}

static void run_threads_at_once(void)
{
    enum { COUNT = TPROF_MAX_THREADS + 6 };
    static pthread_t threads[COUNT];
    start_with((tprof_session_options){.thread_buffer_size = 16 << 10});
    pthread_barrier_init(&barrier, NULL, COUNT);
    for (int i = 0; i < COUNT; i++)
        threads[i] = spawn(record_and_wait, NULL);
    for (int i = 0; i < COUNT; i++)
        pthread_join(threads[i], NULL);
    TPROF_MARK(tprof_thread(), "after");
    stop_and_report();
}

static void *record_until_told(void *unused)
{
    while (!should_end) {
        TPROF_ZONE(tprof_thread(), "outer");
        record_numbered(20);
        running++;
        sched_yield();
    }
    return unused;
}

static void wait_for_progress(void)
{
    for (unsigned before = running; running - before < 20;)
        sched_yield();
}

static void restart_while_threads_record(void)
{
    CHECK(tprof_session_stop().error == 0 && tprof_session_flush() == ESRCH && tprof_thread() == NULL);
    pthread_t threads[] = {spawn(record_until_told, NULL), spawn(record_until_told, NULL)};
    for (int i = 0; i < 4; i++) {
        char path[16];
        snprintf(path, sizeof path, "run%d", i);
        start_with((tprof_session_options){.path = path, .thread_buffer_size = 16 << 10});
        CHECK(tprof_session_start("other") == EALREADY && tprof_session_dump(NULL) == ESRCH);
        wait_for_progress();
        CHECK(tprof_session_stop().lost_events == 0);
    }
    should_end = true;
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
}

static void *flood(void *unused)
{
    for (; !should_end; running++)
        record_numbered(100);
    return unused;
}

static void stop_while_threads_wait_for_room(void)
{
    tprof_session_stop(); /* or a thread would start one from the environment */
    pthread_t threads[] = {spawn(flood, NULL), spawn(flood, NULL), spawn(flood, NULL)};
    for (int i = 0; i < 100; i++) {
        start_with((tprof_session_options){.path = "run", .thread_buffer_size = 16 << 10});
        wait_for_progress();
        CHECK(tprof_session_stop().lost_events == 0 && remove("run") == 0);
    }
    should_end = true;
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
}

static void exit_while_a_thread_records(void)
{
    pthread_detach(spawn(record_until_told, NULL));
    wait_for_progress();
    TPROF_ZONE(tprof_thread(), "exiting");
    exit(0);
}

static void nest_deeper_than_a_block(void)
{
    start_with((tprof_session_options){.thread_buffer_size = 16 << 10});
    for (int i = 0; i < 5000; i++)
        TPROF_BEGIN(tprof_thread(), "level");
    for (int i = 0; i < 2000; i++)
        TPROF_END(tprof_thread());
    tprof_recorder_reset(tprof_thread());
    CHECK(tprof_recorder_level(tprof_thread()) == 3000);
    stop_and_report();
}

static void end_main_thread_first(void)
{
    TPROF_BEGIN(tprof_thread(), "left open");
    pthread_exit(NULL);
}

static void *record_through(void *handle)
{
    for (int i = 0; i < 5000; i++) {
        TPROF_ZONE(handle, "shared");
    }
    return NULL;
}

static void *fetch_handle(void *handle)
{
    *(tprof_recorder **)handle = tprof_thread();
    return record_through(tprof_thread());
}

/* The thread that fetched the handle has gone by the time that two others use it. */
static void share_a_handle(void)
{
    tprof_recorder *handle = NULL;
    run_on_thread(fetch_handle, &handle);
    pthread_t other = spawn(record_through, handle);
    record_through(handle);
    pthread_join(other, NULL);
}

static void *end_a_zone(void *unused)
{
    TPROF_END(tprof_thread());
    return unused;
}

static void end_zones_on_another_thread(void)
{
    for (int frame = 0; frame < 20; frame++) {
        TPROF_ZONE(tprof_thread(), "frame");
        if (frame % 5 == 0) {
            TPROF_BEGIN(tprof_thread(), "load");
            run_on_thread(end_a_zone, NULL);
        }
    }
}

static void *end_a_span(void *span)
{
    pass_ms(5000);
    TPROF_SPAN_END(tprof_thread(), "load level", *(tprof_span *)span);
    return NULL;
}

static void end_a_span_on_another_thread(void)
{
    start_with((tprof_session_options){.clock = set_clock()});
    pass_ms(2);
    tprof_span span = tprof_span_begin(tprof_thread());
    pass_ms(1);
    run_on_thread(end_a_span, &span);
}

static void *work_in_step(void *unused)
{
    for (int i = 0; i < 2; i++) {
        pthread_barrier_wait(&barrier);
        TPROF_MARK(tprof_thread(), "in step");
        pthread_barrier_wait(&barrier);
    }
    return unused;
}

/* With an argument, the writer reads the clock between the steps. */
static void restart_the_clock(void)
{
    set_clock_to(1000000);
    start_with((tprof_session_options){.clock = set_clock()});
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_t other = spawn(work_in_step, NULL);
    tprof_span span = tprof_span_begin(tprof_thread());
    for (int i = 0; i < 6; i++) {
        if (i == 3)
            set_clock_to(5);
        if (arguments[0])
            CHECK(tprof_session_flush() == 0);
        TPROF_ZONE(tprof_thread(), "step");
        pass_ms(10);
        for (int j = 0; j < 2 && i % 5 == 0; j++)
            pthread_barrier_wait(&barrier);
    }
    TPROF_SPAN_END(tprof_thread(), "across", span);
    pthread_join(other, NULL);
}

const scenario thread_scenarios[] = {
    {"shared-handle", share_a_handle},
    {"ends-elsewhere", end_zones_on_another_thread},
    {"span", end_a_span_on_another_thread},
    {"clock-restarts", restart_the_clock},
    {"flush-while-recording", flush_while_threads_record},
    {"threads-in-turn", run_threads_in_turn},
    {"threads-at-once", run_threads_at_once},
    {"restart", restart_while_threads_record},
    {"stop-while-full", stop_while_threads_wait_for_room},
    {"exit-while-recording", exit_while_a_thread_records},
    {"deep", nest_deeper_than_a_block},
    {"main-thread-exits", end_main_thread_first},
    {NULL, NULL},
};
