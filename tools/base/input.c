#include "input.h"

#include "claim.h"
#include "memory.h"
#include "message.h"
#include "output.h"
#include "progress.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Small enough to stay in the cache between the kernel's copy and its use. */
enum { READ_SIZE = 128 * 1024 };

enum { IDLE_MILLISECONDS = 250 };

void input_open(input *in, const char *path)
{
    bool is_standard = strcmp(path, "-") == 0;
    *in = (input){.name = is_standard ? "standard input" : path};
    in->descriptor = is_standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    struct stat file;
    if (in->descriptor < 0 || fstat(in->descriptor, &file) != 0)
        die_with_cause("%s: cannot open", in->name);
    claim_file(&file, CLAIM_INPUT, in->name);
    in->is_file = S_ISREG(file.st_mode);
    if (in->is_file) {
        in->origin = (uint64_t)lseek(in->descriptor, 0, SEEK_CUR);
        in->file_size = (uint64_t)file.st_size > in->origin ? (uint64_t)file.st_size - in->origin : 0;
    }
    RESERVE(in->buffer, in->capacity, READ_SIZE + INPUT_PADDING);
    in->bytes = memset(in->buffer, 0, INPUT_PADDING);
}

void input_close(input *in)
{
    progress_clear();
    if (in->descriptor != STDIN_FILENO)
        close(in->descriptor);
    free(in->buffer);
}

static void make_room(input *in)
{
    if (in->bytes != in->buffer)
        memmove(in->buffer, in->bytes, in->size);
    RESERVE(in->buffer, in->capacity, in->size + READ_SIZE + INPUT_PADDING);
    in->bytes = in->buffer;
}

static void (*idle_callback)(void *context);
static void *idle_context;
static volatile sig_atomic_t are_pipes_ended;

void input_end_pipes(void)
{
    are_pipes_ended = true;
}

void input_when_idle(void (*callback)(void *context), void *context)
{
    idle_callback = callback;
    idle_context = context;
}

/* Whoever watches a running program should see all that is known before we wait for more. */
static void wait_for_pipe(const input *in)
{
    struct pollfd source = {.fd = in->descriptor, .events = POLLIN};
    if (poll(&source, 1, 0) == 0) {
        output_flush(standard_output());
        while (!are_pipes_ended && poll(&source, 1, idle_callback != NULL ? IDLE_MILLISECONDS : -1) == 0 &&
               idle_callback != NULL)
            idle_callback(idle_context);
    }
}

bool input_more(input *in)
{
    if (in->has_ended)
        return false;
    make_room(in);
    ssize_t got;
    do {
        if (!in->is_file)
            wait_for_pipe(in);
        got = !in->is_file && are_pipes_ended ? 0 : read(in->descriptor, in->bytes + in->size, READ_SIZE);
    } while (got < 0 && (errno == EINTR || errno == EAGAIN));
    if (got < 0)
        die_with_cause("%s: cannot read", in->name);
    in->size += (size_t)got;
    memset(in->bytes + in->size, 0, INPUT_PADDING);
    in->has_ended = got == 0;
    if (in->has_ended && in->offset + in->size < in->file_size)
        die("%s: the file shrank while it was being read", in->name);
    progress_show("reading", (in->offset + in->size) >> 20, in->file_size >> 20, "MiB");
    return !in->has_ended;
}

bool input_need(input *in, size_t size)
{
    while (in->size < size)
        if (!input_more(in))
            return false;
    return true;
}

void input_seek(input *in, uint64_t offset)
{
    if (lseek(in->descriptor, (off_t)(in->origin + offset), SEEK_SET) < 0)
        die_with_cause("%s: cannot seek", in->name);
    in->size = 0;
    in->offset = offset;
    in->has_ended = false;
}
