#include "scenarios.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>

static pthread_barrier_t barrier;
static atomic_uint running;
static atomic_bool should_end;

static void *record_many(void *name)
{
    TPROF_NAME_THREAD(tprof_thread(), name);
    TPROF_BEGIN(tprof_thread(), "left open");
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

static void *record_once(void *name)
{
    if (name)
        TPROF_NAME_THREAD(tprof_thread(), name);
    TPROF_BEGIN(tprof_thread(), "left open");
    return NULL;
}

static void run_threads_in_turn(void)
{
    start_with((tprof_session_options){.thread_buffer_size = 16 << 10});
    for (int i = 0; i < 1100; i++)
        pthread_join(spawn(record_once, i < TPROF_MAX_THREADS ? "early" : NULL), NULL);
    stop_and_report();
}

static void *record_and_wait(void *unused)
{
    record_numbered(1);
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

static void exit_while_a_thread_records(void)
{
    TPROF_BEGIN(tprof_thread(), "left open");
    pthread_detach(spawn(record_until_told, NULL));
    wait_for_progress();
}

static void nest_deeper_than_a_block(void)
{
    start_with((tprof_session_options){.thread_buffer_size = 16 << 10});
    for (int i = 0; i < 5000; i++)
        TPROF_BEGIN(tprof_thread(), "level");
    for (int i = 0; i < 2000; i++)
        TPROF_END(tprof_thread());
    tprof_recorder_reset(tprof_thread());
    stop_and_report();
}

static void end_main_thread_first(void)
{
    TPROF_BEGIN(tprof_thread(), "left open");
    pthread_exit(NULL);
}

const scenario thread_scenarios[] = {
    {"flush-while-recording", flush_while_threads_record},
    {"threads-in-turn", run_threads_in_turn},
    {"threads-at-once", run_threads_at_once},
    {"restart", restart_while_threads_record},
    {"exit-while-recording", exit_while_a_thread_records},
    {"deep", nest_deeper_than_a_block},
    {"main-thread-exits", end_main_thread_first},
    {NULL, NULL},
};
