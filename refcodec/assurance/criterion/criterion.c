#include "criterion.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static unsigned passed, failed;

void fail_test(const char *file, int line)
{
    fprintf(stderr, "%s:%d: assertion failed\n", file, line);
    _exit(EXIT_FAILURE);
}

#ifdef __unix__
void run_test(const char *name, void (*test)(void))
{
    pid_t child = fork();
    if (child == 0) {
        test();
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (child > 0 && waitpid(child, &status, 0) == child && status == 0) {
        passed++;
    } else {
        failed++;
        fprintf(stderr, "FAILED %s\n", name);
    }
}
#else
/* With no processes, the first failure ends them all. */
void run_test(const char *name, void (*test)(void))
{
    (void)name;
    test();
    passed++;
}
#endif

int main(void)
{
    printf("%u unit tests passed, %u failed\n", passed, failed);
    return passed > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
