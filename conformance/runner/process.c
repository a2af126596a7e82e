#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    READ_SIZE = 1 << 18,
    USUAL_PIPE = 1 << 16,
    ERRORS_KEPT = 1 << 16,
    ERRORS_ALLOWED = 1 << 24,
    WAKE_MS = 50
};

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void close_end(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static int spawn(pid_t *id, char *const *arguments, const int standard[3])
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t ignored_here;
    sigemptyset(&ignored_here);
    sigaddset(&ignored_here, SIGPIPE);
    sigaddset(&ignored_here, SIGXFSZ);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignored_here);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    int error = posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3 && error == 0; i++)
        error = posix_spawn_file_actions_adddup2(&actions, standard[i], i);
    if (error == 0)
        error = posix_spawnp(id, arguments[0], &actions, &attributes, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

/* Every worker meets the same trouble at once. The first reports it, and the rest wait here for the exit. */
static _Noreturn void die_unstarted(const char *program, int error)
{
    static pthread_mutex_t first = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&first);
    if (error == ENOENT && strchr(program, '/') == NULL && access(program, F_OK) == 0)
        die("%s: cannot start the adapter: it is not on the PATH; for the file in this folder, write ./%s",
            program, program);
    bool is_command_line = error == ENOENT && strchr(program, ' ') != NULL;
    die("%s: cannot start the adapter: %s%s", program, strerror(error),
        is_command_line
            ? "; after --, give the program and its arguments as separate words, not in one pair of quotes"
            : "");
}

void start_process(process *child, char *const *arguments)
{
    int in[2], out[2], errors[2];
    if (pipe2(in, O_CLOEXEC) != 0 || pipe2(out, O_CLOEXEC) != 0 || pipe2(errors, O_CLOEXEC) != 0)
        die_unstarted(arguments[0], errno);
    *child = (process){.input = in[1], .input_watch = in[0], .output = out[0], .errors = errors[0]};
    int error = spawn(&child->id, arguments, (int[]){in[0], out[1], errors[1]});
    if (error != 0)
        die_unstarted(arguments[0], error);
    close(out[1]);
    close(errors[1]);
    fcntl(child->input, F_SETFL, O_NONBLOCK);
    fcntl(child->output, F_SETFL, O_NONBLOCK);
    fcntl(child->errors, F_SETFL, O_NONBLOCK);
    child->exit_watch = (int)syscall(SYS_pidfd_open, child->id, 0);
}

/* The group is killed before its leader is reaped, while its ID cannot yet be anyone else's. */
static void reap_group(process *child, reply *answer)
{
    kill(-child->id, SIGKILL);
    kill(child->id, SIGKILL);
    int status = 0;
    waitpid(child->id, &status, 0);
    if (answer->ending == ENDED_EXITED && WIFSIGNALED(status))
        answer->ending = ENDED_SIGNALLED;
    answer->status = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    while (waitpid(-child->id, &status, 0) > 0)
        answer->left_children |= answer->ending == ENDED_EXITED && WIFSIGNALED(status);
    child->id = 0;
}

static void close_pipes(process *child)
{
    int *descriptors[] = {&child->input, &child->output, &child->errors, &child->input_watch,
                          &child->exit_watch};
    for (size_t i = 0; i < COUNT_OF(descriptors); i++)
        close_end(descriptors[i]);
}

void stop_process(process *child, reply *answer)
{
    if (child->id == 0)
        return;
    reap_group(child, answer);
    close_pipes(child);
}

typedef struct transfer {
    process *child;
    const exchange *request;
    reply *answer;
    size_t sent;
    size_t error_size;
} transfer;

/* A pipe of one page is writable only when it is empty, so each piece is read before the next is sent. */
static void size_pipes(const transfer *self)
{
    const exchange *request = self->request;
    bool is_large = request->input.size > USUAL_PIPE;
    if (request->piece_size > 0)
        fcntl(self->child->input, F_SETPIPE_SZ, 1);
    else if (is_large || request->is_answered != NULL)
        fcntl(self->child->input, F_SETPIPE_SZ, READ_SIZE);
    if (is_large)
        fcntl(self->child->output, F_SETPIPE_SZ, READ_SIZE);
}

static void send_some(transfer *self)
{
    view rest = view_from(self->request->input, self->sent);
    size_t piece_size = self->request->piece_size;
    ssize_t written = write(self->child->input, rest.bytes,
                            piece_size > 0 && piece_size < rest.size ? piece_size : rest.size);
    self->sent += written > 0 ? (size_t)written : 0;
    if (self->sent == self->request->input.size && self->request->is_answered == NULL)
        close_end(&self->child->input);
}

static size_t receive(int *descriptor, output *into)
{
    if (*descriptor < 0)
        return 0;
    ssize_t got = read(*descriptor, output_reserve(into, READ_SIZE), READ_SIZE);
    if (got == 0)
        close_end(descriptor);
    into->used += got > 0 ? (size_t)got : 0;
    return got > 0 ? (size_t)got : 0;
}

static size_t receive_errors(transfer *self)
{
    output *errors = &self->answer->errors;
    size_t got = receive(&self->child->errors, errors);
    self->error_size += got;
    if (errors->used > 3 * ERRORS_KEPT) {
        const char *line_end = memrchr(errors->buffer, '\n', ERRORS_KEPT);
        size_t head = line_end != NULL ? (size_t)(line_end - errors->buffer) : ERRORS_KEPT;
        errors->buffer[head++] = '\n';
        memmove(errors->buffer + head, errors->buffer + errors->used - ERRORS_KEPT, ERRORS_KEPT);
        errors->used = head + ERRORS_KEPT;
    }
    return got;
}

/* Standard error has room for a line of logging to each event. */
static bool is_flooded(const transfer *self)
{
    size_t limit = self->request->output_limit;
    return self->answer->out.used > limit || self->error_size > ERRORS_ALLOWED + 8 * (uint64_t)limit;
}

static bool has_exited(const process *child)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

static ending pump(transfer *self)
{
    process *child = self->child;
    const exchange *request = self->request;
    send_some(self);
    for (time_limit limit = {request->seconds, request->seconds_per_byte, seconds_now(), 0};;) {
        struct pollfd watched[] = {{self->sent < request->input.size ? child->input : -1, POLLOUT, 0},
                                   {child->output, POLLIN, 0},
                                   {child->errors, POLLIN, 0},
                                   {child->exit_watch, POLLIN, 0}};
        bool is_idle = poll(watched, 4, child->exit_watch >= 0 ? WAKE_MS : 1) == 0;
        if (watched[0].revents != 0)
            send_some(self);
        if (watched[1].revents != 0)
            receive(&child->output, &self->answer->out);
        if (watched[2].revents != 0)
            receive_errors(self);
        if (is_flooded(self))
            return ENDED_FLOODED;
        if (request->is_answered != NULL && request->is_answered(view_of(&self->answer->out)))
            return self->sent == request->input.size ? ENDED_ANSWERED : ENDED_GARBLED;
        if (watched[3].revents != 0 || (is_idle && has_exited(child)))
            return ENDED_EXITED;
        if (was_interrupted())
            return ENDED_INTERRUPTED;
        if (is_overdue(&limit, seconds_now(), self->answer->out.used))
            return ENDED_TIMED_OUT;
    }
}

void exchange_with(process *child, const exchange *request, reply *answer)
{
    transfer self = {.child = child, .request = request, .answer = answer};
    answer->out.used = answer->errors.used = 0;
    answer->ignored_input = answer->left_children = false;
    size_pipes(&self);
    answer->ending = pump(&self);
    if (answer->ending == ENDED_ANSWERED)
        return;
    reap_group(child, answer);
    /* This takes what is there. It cannot wait for the end, since a process that has left the group may
     * hold the pipes open. */
    while (!is_flooded(&self) && receive(&child->output, &answer->out) + receive_errors(&self) > 0)
        continue;
    if (answer->ending == ENDED_EXITED && is_flooded(&self))
        answer->ending = ENDED_FLOODED;
    int unread = 0;
    ioctl(child->input_watch, FIONREAD, &unread);
    answer->ignored_input = unread > 0 && (size_t)unread == self.sent;
    close_pipes(child);
}
