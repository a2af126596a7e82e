/* A workload in which one of the library's calls fails. FAIL=open:3 is its third open, and open:3+ all from
 * that on. The argument is a signal to die by, or 0. */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <tprof/tprof.h>
#include <unistd.h>

int should_fail(const char *name, int error);

static void say(const char *line)
{
    if (write(STDERR_FILENO, line, strlen(line)) < 0)
        _exit(2);
}

int should_fail(const char *name, int error)
{
    static atomic_long count;
    const char *failure = getenv("FAIL");
    size_t size = strlen(name);
    if (!failure || strncmp(failure, name, size) != 0 || failure[size] != ':')
        return false;
    char *rest = NULL;
    long first = strtol(failure + size + 1, &rest, 10), turn = ++count;
    if (turn == first)
        say("failed\n");
    bool fails = turn == first || (turn > first && *rest == '+');
    errno = fails && error ? error : errno;
    return fails;
}

static void *work(void *unused)
{
    for (int i = 0; i < 200; i++) {
        errno = EDOM;
        TPROF_ZONE(tprof_thread(), "work");
        TPROF_INT_VALUE(tprof_thread(), "count", i);
        if (errno != EDOM)
            _exit(3);
    }
    return unused;
}

/* As a crash reporter does. */
static void report_and_die(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

int main(int argc, char **argv)
{
    int ending = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0, status = 0;
    signal(SIGTERM, report_and_die);
    work(NULL);
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, NULL) != 0 || pthread_join(thread, NULL) != 0)
        return 4;
    pid_t child = fork();
    if (child == 0) {
        TPROF_MARK(tprof_thread(), "child");
        return 0;
    }
    if (waitpid(child, &status, 0) != child || status != 0)
        return 5;
    usleep(3000);
    work(NULL);
    say("worked\n");
    return ending ? raise(ending) : 0;
}
