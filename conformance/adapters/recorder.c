/* The recorder as a writer under test. Its clock is set to each request's time before the call. */
#include <stdlib.h>
#include <string.h>
#include <sysexits.h>
#include <tprof/tprof.h>

#include "lines.h"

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

/* Returns false if the lines are no series of requests. */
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
static int record_listing(lines *text, bool is_bounded)
{
    size_t capacity = 2 * (size_t)(text->end - text->copy) + 1024, used = 0;
    if (is_bounded && !(next_line(text) && take_number(text, '\n', &capacity)))
        return ADAPTER_REJECTED;
    uint8_t *buffer = malloc(capacity);
    if (!buffer)
        return EX_OSERR;
    tprof_event previous = {.id = TPROF_CHECKPOINT}, event = previous;
    tprof_recorder recorder;
    tprof_recorder_init(&recorder, buffer, capacity,
                        (tprof_clock){read_set_time, &event.time, TPROF_TICKS_PER_SECOND});
    bool is_well_formed = true;
    for (; is_well_formed && next_line(text); previous = event)
        is_well_formed =
            !tprof_parse_event(text->line, text->size, &event) && make_request(&recorder, &previous, &event);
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
        fputs("usage: tprof-recorder-adapter write|write-bounded\n", stderr);
        return EX_USAGE;
    }
    bool is_bounded = strcmp(argv[1], "write-bounded") == 0;
    if (!is_bounded && strcmp(argv[1], "write") != 0)
        return ADAPTER_SKIPPED;
    char *listing = NULL;
    size_t capacity = 0;
    /* A listing holds no NUL, so this is all of it. */
    ssize_t size = getdelim(&listing, &capacity, '\0', stdin);
    lines text = copy_lines((const uint8_t *)listing, size > 0 ? (size_t)size : 0);
    int status = ferror(stdin) ? EX_IOERR : record_listing(&text, is_bounded);
    free(text.copy);
    free(listing);
    return status;
}
