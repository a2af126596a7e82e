/* Programs to be built with -finstrument-functions. The first argument names one. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <tprof/tprof.h>
#include <unistd.h>

#define APART __attribute__((noinline))
#define CHECK(condition) ((condition) ? (void)0 : abort())

static char **arguments;
static _Thread_local volatile int effect;

APART static void leaf(void)
{
    effect = 1;
}

static inline void inlined(void)
{
    leaf();
}

static void recurse(long depth)
{
    if (depth > 1)
        recurse(depth - 1);
    leaf();
}

APART static void calls(void)
{
    inlined();
    recurse(3);
    TPROF_ZONE(tprof_thread(), "by hand");
    leaf();
}

APART static void deep(void)
{
    recurse(70000);
    leaf();
}

APART static void quit(void)
{
    exit(0);
}

APART static void exits(void)
{
    atexit(leaf);
    quit();
}

APART static void start_session(const char *path)
{
    CHECK(tprof_session_start(path) == 0);
}

APART static void stop_session(void)
{
    CHECK(tprof_session_stop().lost_events == 0);
}

APART static void late(void)
{
    start_session("first");
    inlined();
    stop_session();
    leaf();
    start_session("second");
    leaf();
}

static jmp_buf landing;

APART static void jump(void)
{
    longjmp(landing, 1);
}

APART static void fail(void)
{
    jump();
}

APART static void attempt(void)
{
    if (!setjmp(landing))
        fail();
}

APART static void jumps(void)
{
    attempt();
    leaf();
    for (volatile int i = 0; i < 3; i++)
        if (!setjmp(landing))
            fail();
}

APART static void *work(void *unused)
{
    for (int i = 0; i < 1000; i++)
        leaf();
    pthread_exit(unused);
}

APART static void threads(void)
{
    pthread_t workers[8];
    for (int i = 0; i < 8; i++)
        CHECK(pthread_create(&workers[i], NULL, work, NULL) == 0);
    for (int i = 0; i < 8; i++)
        pthread_join(workers[i], NULL);
}

APART static void forks(void)
{
    int status = 0;
    if (fork() == 0)
        inlined();
    else
        CHECK(wait(&status) > 0 && status == 0);
}

static volatile sig_atomic_t signal_count;

static void handle(int number)
{
    (void)number;
    signal_count++;
    leaf();
}

APART static void signal_stack(void)
{
    char above_the_callers[1 << 16];
    CHECK(sigaltstack(&(stack_t){.ss_sp = above_the_callers, .ss_size = sizeof above_the_callers}, NULL) ==
          0);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handle, .sa_flags = SA_ONSTACK}, NULL);
    raise(SIGUSR1);
    inlined();
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

APART static void signals(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = handle}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 50}, {0, 50}}, NULL);
    while (signal_count < 100)
        inlined();
    signal(SIGALRM, SIG_IGN);
}

/* Each argument is a plugin. One that begins with + is first renamed over the one before, once that is
 * loaded. */
APART static void plugins(void)
{
    for (char **path = arguments; *path; path++) {
        void *plugin = dlopen(*path, RTLD_NOW);
        CHECK(plugin);
        if (path[1] && path[1][0] == '+')
            CHECK(rename(path[1] + 1, *path) == 0), path++;
        void (*entry)(void) = __extension__(void (*)(void)) dlsym(plugin, "entry");
        errno = EDOM;
        entry();
        CHECK(errno == EDOM && dlclose(plugin) == 0);
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } programs[] = {
        {"calls", calls},     {"deep", deep},       {"exits", exits}, {"late", late},
        {"jumps", jumps},     {"threads", threads}, {"forks", forks}, {"signal_stack", signal_stack},
        {"signals", signals}, {"plugins", plugins}};
    arguments = argv + 2;
    for (size_t i = 0; argc > 1 && i < sizeof programs / sizeof *programs; i++)
        if (strcmp(argv[1], programs[i].name) == 0)
            programs[i].run();
}
