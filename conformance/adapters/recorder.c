/* The recorder as a writer under test. Its clock is set to each request's time before the call. */
#include <stdlib.h>
#include <string.h>
#include <sysexits.h>
#include <tprof/tprof.h>

#include "modes.h"

static uint64_t read_set_time(void *time)
{
    return *(const uint64_t *)time;
}

static void make_named_request(tprof_recorder *recorder, const tprof_event *event, const tprof_event *info)
{
    const char *name = (const char *)info->text;
    tprof_variable variable = {.value.bits = event->bits};
    if (event->id == TPROF_ZONE_START)
        tprof_record_begin(recorder, name, info->text_size);
    else if (event->type == TPROF_INT)
        tprof_record_int(recorder, name, info->text_size, variable.value.as_int);
    else if (event->type == TPROF_UINT)
        tprof_record_uint(recorder, name, info->text_size, variable.value.as_uint);
    else
        tprof_record_float(recorder, name, info->text_size, variable.value.as_float);
}

/* Answers false if the lines are no series of requests. */
static bool make_request(tprof_recorder *recorder, const tprof_event *previous, const tprof_event *event)
{
    if (tprof_takes_name(previous->id) != (event->id == TPROF_INFO))
        return false;
    if (event->id == TPROF_INFO)
        make_named_request(recorder, previous, event);
    else if (event->id == TPROF_ZONE_END)
        TPROF_END(recorder);
    else if (event->id == TPROF_CHECKPOINT)
        TPROF_ADD_CHECKPOINT(recorder);
    return true;
}

/* A line is never shorter than what it makes the recorder write or keep back. */
static int record_listing(char *listing, size_t size)
{
    size_t capacity = 2 * size + 1024, used = 0;
    uint8_t *buffer = malloc(capacity);
    if (!buffer)
        return EX_OSERR;
    tprof_event previous = {.id = TPROF_CHECKPOINT}, event = previous;
    tprof_recorder recorder;
    tprof_recorder_init(&recorder, buffer, capacity,
                        (tprof_clock){read_set_time, &event.time, TPROF_TICKS_PER_SECOND});
    bool is_well_formed = true;
    for (char *line = listing, *next; is_well_formed && line < listing + size;
         line = next, previous = event) {
        char *newline = memchr(line, '\n', (size_t)(listing + size - line));
        next = newline ? newline + 1 : listing + size;
        is_well_formed = !tprof_parse_event(line, (size_t)(next - line), &event) &&
                         make_request(&recorder, &previous, &event);
    }
    const uint8_t *bytes = tprof_recorder_data(&recorder, &used);
    bool is_written = fwrite(bytes, 1, used, stdout) == used && fflush(stdout) == 0;
    free(buffer);
    if (!is_written)
        return EX_IOERR;
    return is_well_formed && !tprof_takes_name(previous.id) ? ADAPTER_DONE : ADAPTER_REJECTED;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: tprof-recorder-adapter write\n", stderr);
        return EX_USAGE;
    }
    if (strcmp(argv[1], "write") != 0)
        return ADAPTER_SKIPPED;
    char *listing = NULL;
    size_t capacity = 0;
    /* A listing holds no NUL, so this is all of it. */
    ssize_t size = getdelim(&listing, &capacity, '\0', stdin);
    int status = ferror(stdin) ? EX_IOERR : size > 0 ? record_listing(listing, (size_t)size) : ADAPTER_DONE;
    free(listing);
    return status;
}
