/* Preloaded into the command by the fault tests, to make the system fail on cue.
 *
 * FAIL_ALLOCATION=N  fails the Nth allocation, and then creates the file FAILED_MARKER.
 * SHRINK_FILE=PATH   cuts that file to a quarter just before the command first reads from any file. */
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

void *system_malloc(size_t size) __asm__("__libc_malloc");
void *system_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *system_realloc(void *pointer, size_t size) __asm__("__libc_realloc");

static long failing_allocation;

__attribute__((constructor)) static void take_orders(void)
{
    const char *number = getenv("FAIL_ALLOCATION");
    failing_allocation = number != NULL ? strtol(number, NULL, 10) : 0;
    unsetenv("LD_PRELOAD"); /* the programs that the command starts are not under test */
}

static bool allocation_fails(void)
{
    static atomic_long count;
    if (failing_allocation == 0 || ++count != failing_allocation)
        return false;
    const char *marker = getenv("FAILED_MARKER");
    if (marker != NULL)
        close(creat(marker, 0600));
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size)
{
    return allocation_fails() ? NULL : system_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    return allocation_fails() ? NULL : system_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    return allocation_fails() ? NULL : system_realloc(ptr, size);
}

static void shrink_once(void)
{
    static atomic_bool has_shrunk;
    const char *path = getenv("SHRINK_FILE");
    struct stat file;
    if (path != NULL && !atomic_exchange(&has_shrunk, true) &&
        (stat(path, &file) != 0 || truncate(path, file.st_size / 4) != 0))
        abort();
}

ssize_t read(int fd, void *buf, size_t nbytes)
{
    shrink_once();
    return syscall(SYS_read, fd, buf, nbytes);
}
