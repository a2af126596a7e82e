#include "input.h"

#include "memory.h"
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Small enough to stay in the cache between the kernel's copy and its use. */
enum { READ_SIZE = 128 * 1024, SMALL_READ_SIZE = 8 * 1024 };

enum { IDLE_MILLISECONDS = 250 };

/* Damage shows for certain only at the checksum, but a small file can unpack for minutes. */
enum { MOST_UNPACKED_FOR_CHECK = 128 << 20 };

typedef struct packed_input {
    input stored;
    size_t taken; /* of its window */
    const char *packing;
    unpacker *unpacker;
    bool is_over, has_fault;
} packed_input;

static size_t read_size(const input *in)
{
    return in->is_file && in->file_size < SMALL_READ_SIZE ? SMALL_READ_SIZE : READ_SIZE;
}

static void open_window(input *in)
{
    RESERVE(in->buffer, in->capacity, read_size(in) + INPUT_PADDING);
    in->bytes = memset(in->buffer, 0, INPUT_PADDING);
}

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
    in->is_pipe = !in->is_file;
    if (in->is_file) {
        in->origin = (uint64_t)lseek(in->descriptor, 0, SEEK_CUR);
        in->file_size = (uint64_t)file.st_size > in->origin ? (uint64_t)file.st_size - in->origin : 0;
    }
    open_window(in);
}

void input_open_view(input *view, const input *in, bool shows_progress)
{
    *view = (input){.name = in->name,
                    .is_file = true,
                    .file_size = in->file_size,
                    .is_view = true,
                    .shows_no_progress = !shows_progress,
                    .descriptor = in->descriptor,
                    .origin = in->origin};
    open_window(view);
}

static input *stored_input(input *in)
{
    return in->packed != NULL ? &in->packed->stored : in;
}

static void close_descriptor(const input *in)
{
    if (in->descriptor != STDIN_FILENO && !in->is_view)
        close(in->descriptor);
}

void input_close(input *in)
{
    progress_clear();
    close_descriptor(stored_input(in));
    if (in->packed != NULL) {
        unpacker_free(in->packed->unpacker);
        free(in->packed->stored.buffer);
        free(in->packed);
    }
    free(in->buffer);
}

static void make_room(input *in)
{
    if (in->bytes != in->buffer)
        memmove(in->buffer, in->bytes, in->size);
    RESERVE(in->buffer, in->capacity, in->size + read_size(in) + INPUT_PADDING);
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

static bool add_to_window(input *in, size_t size)
{
    in->size += size;
    memset(in->bytes + in->size, 0, INPUT_PADDING);
    in->has_ended = size == 0;
    return !in->has_ended;
}

static bool read_more(input *in)
{
    if (in->has_ended)
        return false;
    make_room(in);
    ssize_t got;
    do {
        if (in->is_pipe)
            wait_for_pipe(in);
        if (in->is_view)
            got = (ssize_t)input_read_at(in, in->offset + in->size, in->bytes + in->size, read_size(in));
        else
            got = in->is_pipe && are_pipes_ended ? 0
                                                 : read(in->descriptor, in->bytes + in->size, read_size(in));
    } while (got < 0 && (errno == EINTR || errno == EAGAIN));
    if (got < 0)
        die_with_cause("%s: cannot read", in->name);
    if (!add_to_window(in, (size_t)got) && in->offset + in->size < in->file_size)
        die("%s: the file shrank while it was being read", in->name);
    if (!in->shows_no_progress)
        progress_show("reading", (in->offset + in->size) >> 20, in->file_size >> 20, "MiB");
    return !in->has_ended;
}

/* `fault` is NULL where the stored bytes have run out. */
static void end_unpacking(packed_input *packed, const char *fault)
{
    packed->is_over = true;
    if (packed->has_fault || (fault == NULL && unpacker_is_at_end(packed->unpacker)))
        return;
    packed->has_fault = true;
    uint64_t offset = packed->stored.offset + packed->taken;
    if (fault == NULL)
        message("%s: byte %" PRIu64 ": the %s file is cut short", packed->stored.name, offset,
                packed->packing);
    else
        message("%s: byte %" PRIu64 ": the %s file is damaged, here or earlier, or cannot be unpacked: %s",
                packed->stored.name, offset, packed->packing, fault);
}

/* Returns 0 only at the end. */
static size_t unpack_some(input *in, uint8_t *into, size_t room)
{
    packed_input *packed = in->packed;
    input *stored = &packed->stored;
    while (!packed->is_over) {
        unpack_step step =
            unpack(packed->unpacker, stored->bytes + packed->taken, stored->size - packed->taken, into, room);
        packed->taken += step.taken;
        if (step.fault != NULL)
            end_unpacking(packed, step.fault);
        if (step.given > 0)
            return step.given;
        if (packed->is_over || packed->taken < stored->size)
            continue;
        /* Until the reader skips a byte, it may yet call make_seekable. */
        if (in->offset > 0) {
            input_skip(stored, packed->taken);
            packed->taken = 0;
        }
        if (!read_more(stored))
            end_unpacking(packed, NULL);
    }
    return 0;
}

bool input_more(input *in)
{
    if (in->packed == NULL || in->has_ended)
        return read_more(in);
    make_room(in);
    return add_to_window(in, unpack_some(in, in->bytes + in->size, READ_SIZE));
}

bool input_need(input *in, size_t size)
{
    while (in->size < size)
        if (!input_more(in))
            return false;
    return true;
}

size_t input_read_at(const input *in, uint64_t offset, void *bytes, size_t size)
{
    ssize_t got = pread(in->descriptor, bytes, size, (off_t)(in->origin + offset));
    if (got < 0)
        die_with_cause("%s: cannot read", in->name);
    return (size_t)got;
}

void input_unpack(input *in)
{
    input_need(in, PACKING_SIGNATURE_SIZE);
    const char *packing = packing_of(in->bytes, in->size);
    if (packing == NULL)
        return;
    packed_input *packed = allocate(1, sizeof *packed);
    *packed = (packed_input){.stored = *in, .packing = packing, .unpacker = unpacker_new(packing)};
    *in = (input){.name = in->name, .is_pipe = in->is_pipe, .descriptor = -1, .packed = packed};
    open_window(in);
}

/* Unpacks up to `size` bytes, and keeps none. The window is left empty. */
static void pass_over(input *in, uint64_t size)
{
    input_skip(in, in->size);
    uint8_t unwanted[READ_SIZE];
    while (size > 0 && !in->packed->is_over) {
        size_t given = unpack_some(in, unwanted, size < READ_SIZE ? (size_t)size : READ_SIZE);
        in->offset += given;
        size -= given;
    }
}

bool input_check_packing(input *in)
{
    if (in->packed == NULL)
        return true;
    pass_over(in, MOST_UNPACKED_FOR_CHECK);
    return !in->packed->has_fault;
}

static void seek_stored(input *in, uint64_t offset)
{
    if (!in->is_view && lseek(in->descriptor, (off_t)(in->origin + offset), SEEK_SET) < 0)
        die_with_cause("%s: cannot seek", in->name);
    in->size = 0;
    in->offset = offset;
    in->has_ended = false;
}

void input_seek(input *in, uint64_t offset)
{
    packed_input *packed = in->packed;
    if (packed == NULL) {
        seek_stored(in, offset);
        return;
    }
    seek_stored(&packed->stored, 0);
    unpacker_free(packed->unpacker);
    packed->unpacker = unpacker_new(packed->packing);
    packed->taken = in->size = 0;
    packed->is_over = in->has_ended = false;
    in->offset = 0;
    pass_over(in, offset);
}

void make_seekable(input *in)
{
    if (!in->is_pipe)
        return;
    input *stored = stored_input(in);
    output copy = {.name = "a scratch file in TMPDIR", .descriptor = create_scratch_file()};
    for (; stored->size > 0 || read_more(stored); input_skip(stored, stored->size))
        output_bytes(&copy, stored->bytes, stored->size);
    output_flush(&copy);
    free(copy.buffer);
    close_descriptor(stored);
    stored->descriptor = copy.descriptor;
    stored->is_file = true;
    stored->is_pipe = in->is_pipe = false;
    stored->file_size = stored->offset;
    input_seek(in, 0);
}
