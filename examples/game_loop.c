/* A small game with a main thread, two workers, and one slow frame to find. To record it:
 *
 *     TPROF_OUTPUT=game.tprof build/examples/game_loop
 *
 * Build your own with: cc -Irefcodec/include game_loop.c build/libtprof.a -pthread */
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#endif

#include <tprof/tprof.h>

#include <pthread.h>
#include <stdio.h>
#include <time.h>

enum { FRAMES = 120, SLOW_FRAME = 87, WORKERS = 2 };

typedef struct worker {
    pthread_t thread;
    const char *name;
    const char *job;
} worker;

static pthread_barrier_t jobs_ready, jobs_done;

/* Stands in for real work. */
static void work_for(long microseconds)
{
    nanosleep(&(struct timespec){0, 1000 * microseconds}, NULL);
}

static void *run_worker(void *argument)
{
    const worker *self = argument;
    TPROF_NAME_THREAD(tprof_thread(), self->name);
    for (int frame = 1; frame <= FRAMES; frame++) {
        pthread_barrier_wait(&jobs_ready);
        TPROF_BEGIN(tprof_thread(), self->job);
        work_for(300);
        TPROF_END(tprof_thread());
        pthread_barrier_wait(&jobs_done);
    }
    return NULL;
}

/* The planted fault: a wave of enemies arrives, and all of them look for a path in the same frame. */
static void update_enemies(int frame)
{
    TPROF_ZONE(tprof_thread(), "enemies");
    unsigned seekers = frame == SLOW_FRAME ? 400 : 2;
    TPROF_UINT_VALUE(tprof_thread(), "path requests", seekers);
    for (unsigned i = 0; i < seekers; i++) {
        TPROF_ZONE(tprof_thread(), "find path");
        work_for(100);
    }
}

static void run_frame(int frame)
{
    tprof_recorder *recorder = tprof_thread();
    TPROF_ZONE(recorder, "frame");
    TPROF_BEGIN(recorder, "input");
    work_for(50);
    TPROF_NEXT(recorder, "update");
    pthread_barrier_wait(&jobs_ready);
    update_enemies(frame);
    pthread_barrier_wait(&jobs_done);
    TPROF_NEXT(recorder, "render");
    work_for(1000);
    TPROF_END(recorder);
}

int main(void)
{
    worker workers[WORKERS] = {{.name = "physics worker", .job = "physics"},
                               {.name = "audio worker", .job = "mix audio"}};
    pthread_barrier_init(&jobs_ready, NULL, WORKERS + 1);
    pthread_barrier_init(&jobs_done, NULL, WORKERS + 1);
    TPROF_NAME_THREAD(tprof_thread(), "main");
    for (int i = 0; i < WORKERS; i++) {
        if (pthread_create(&workers[i].thread, NULL, run_worker, &workers[i]) != 0) {
            fputs("game_loop: cannot start a thread\n", stderr);
            return 1;
        }
    }
    for (int frame = 1; frame <= FRAMES; frame++)
        run_frame(frame);
    for (int i = 0; i < WORKERS; i++)
        pthread_join(workers[i].thread, NULL);
    printf("played %d frames\n", FRAMES);
    return 0;
}
