#include "output.h"

#include "memory.h"

#include <tprof/listing.h>

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { WRITE_SIZE = 128 * 1024, USUAL_FORMATTED_SIZE = 256 };

output *standard_output(void)
{
    static output standard = {.descriptor = STDOUT_FILENO};
    if (standard.name == NULL) {
        standard.name = "standard output";
        struct stat file;
        if (fstat(STDOUT_FILENO, &file) == 0)
            claim_file(&file, CLAIM_OUTPUT, standard.name);
    }
    return &standard;
}

void output_flush(output *out)
{
    if (out->name == NULL || out->used == 0)
        return;
    if (isatty(out->descriptor))
        progress_clear();
    for (size_t done = 0; done < out->used;) {
        ssize_t written = write(out->descriptor, out->buffer + done, out->used - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = out->descriptor, .events = POLLOUT}, 1, -1);
        else if (errno == EPIPE && out == standard_output())
            exit(EXIT_READER_GONE);
        else if (errno != EINTR)
            die_with_cause("%s: cannot write", out->name);
    }
    out->used = 0;
}

void output_make_room(output *out, size_t size)
{
    output_flush(out);
    RESERVE(out->buffer, out->capacity, out->used + size + (out->name != NULL ? WRITE_SIZE : 1));
}

void output_format(output *out, const char *format, ...)
{
    for (size_t room = USUAL_FORMATTED_SIZE;;) {
        va_list arguments;
        va_start(arguments, format);
        int size = vsnprintf(output_reserve(out, room), room, format, arguments);
        va_end(arguments);
        if (size < 0)
            die_with_cause("cannot format text");
        if ((size_t)size < room) {
            out->used += (size_t)size;
            return;
        }
        room = (size_t)size + 1;
    }
}

void output_decimal(output *out, uint64_t number)
{
    output_commit(out, tprof_list_decimal(output_reserve(out, TPROF_MAX_DECIMAL), number));
}

void output_spaces(output *out, size_t count)
{
    memset(output_reserve(out, count), ' ', count);
    out->used += count;
}

void output_escaped(output *out, const void *bytes, size_t size, escape_rule rule)
{
    if (size > 0)
        output_commit(out, escape(output_reserve(out, ESCAPED_SIZE(size)), bytes, size, rule));
}
