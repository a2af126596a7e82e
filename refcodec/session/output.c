#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

tprof_outgoing_chunk tprof_internal_make_chunk(unsigned thread, uint64_t time, const uint8_t *events,
                                               size_t size)
{
    tprof_outgoing_chunk chunk = {.events = events, .size = size, .thread = thread, .time = time};
    uint8_t *body = chunk.opening + TPROF_CHUNK_HEADER_SIZE;
    uint8_t *end = size > 0 && events[0] == TPROF_CHECKPOINT ? body : tprof_write_checkpoint(body, time);
    tprof_write_chunk_header(chunk.opening, thread, (uint32_t)((size_t)(end - body) + size));
    chunk.opening_size = (size_t)(end - chunk.opening);
    return chunk;
}

static int write_all_parts(int descriptor, struct iovec *parts, int count)
{
    while (count > 0) {
        ssize_t written = writev(descriptor, parts, count);
        if (written < 0 && errno == EAGAIN)
            poll(&(struct pollfd){descriptor, POLLOUT, 0}, 1, -1);
        else if (written < 0 && errno != EINTR)
            return errno;
        size_t done = written < 0 ? 0 : (size_t)written;
        for (; count > 0 && done >= parts->iov_len; parts++, count--)
            done -= parts->iov_len;
        if (count > 0)
            *parts = (struct iovec){(uint8_t *)parts->iov_base + done, parts->iov_len - done};
    }
    return 0;
}

/* A closed pipe or a size limit raises a signal on the thread that writes. It is held off, and then taken. */
static int write_without_signals(int descriptor, struct iovec *parts, int count)
{
    sigset_t signals, old_mask;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals, &old_mask);
    int error = write_all_parts(descriptor, parts, count);
    if (error == EPIPE || error == EFBIG) {
        sigdelset(&signals, error == EPIPE ? SIGXFSZ : SIGPIPE);
        sigtimedwait(&signals, NULL, &(struct timespec){0, 0});
    }
    pthread_sigmask(SIG_SETMASK, &old_mask, NULL);
    return error;
}

void tprof_internal_warn(const char *format, ...)
{
    char text[TPROF_MAX_PATH + 256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    struct iovec parts[] = {{(void *)"tprof: ", strlen("tprof: ")}, {text, strlen(text)}, {(void *)"\n", 1}};
    write_without_signals(STDERR_FILENO, parts, 3);
}

bool tprof_internal_number_path(char numbered[TPROF_MAX_PATH], const char *path, long long number)
{
    return snprintf(numbered, TPROF_MAX_PATH, "%s.%lld", path, number) < TPROF_MAX_PATH;
}

/* The descriptor stays clear of 0 to 2, where a program that has closed one would print into it. */
static int open_descriptor(const char *path, bool is_stdout)
{
    int opened = is_stdout ? STDOUT_FILENO : open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (opened < 0 || opened > STDERR_FILENO)
        return opened;
    int moved = fcntl(opened, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (!is_stdout)
        close(opened);
    return moved;
}

/* The lock keeps a child that inherits the environment from writing over its parent's capture. */
static int open_unless_taken(tprof_output *output, const char *path)
{
    bool is_stdout = strcmp(path, "-") == 0;
    *output = (tprof_output){open_descriptor(path, is_stdout), false, 0};
    if (output->descriptor < 0)
        return errno;
    struct stat status;
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    int error = fstat(output->descriptor, &status) == 0 ? 0 : errno;
    output->is_file = !error && !is_stdout && S_ISREG(status.st_mode);
    if (!error && !S_ISCHR(status.st_mode) && fcntl(output->descriptor, F_SETLK, &whole) != 0 &&
        (errno == EAGAIN || errno == EACCES))
        error = EBUSY;
    if (!error && output->is_file && status.st_size > 0 && ftruncate(output->descriptor, 0) != 0)
        error = errno;
    if (error)
        close(output->descriptor);
    return error;
}

int tprof_internal_open_output(tprof_output *output, const char *path)
{
    char own_path[TPROF_MAX_PATH];
    int error = open_unless_taken(output, path);
    if (error != EBUSY || !output->is_file || !tprof_internal_number_path(own_path, path, getpid()))
        return error;
    tprof_internal_warn("another process is recording to %s, so this one records to %s", path, own_path);
    return open_unless_taken(output, own_path);
}

int tprof_internal_write_chunk(tprof_output *output, const tprof_outgoing_chunk *chunk)
{
    struct iovec parts[] = {{(void *)chunk->opening, chunk->opening_size},
                            {(void *)chunk->events, chunk->size}};
    int error = write_without_signals(output->descriptor, parts, 2);
    if (!error)
        output->size += chunk->opening_size + chunk->size;
    else if (output->is_file && ftruncate(output->descriptor, (off_t)output->size) == 0)
        lseek(output->descriptor, (off_t)output->size, SEEK_SET);
    return error;
}

int tprof_internal_close_output(tprof_output *output)
{
    return close(output->descriptor) == 0 || errno == EINTR ? 0 : errno;
}
