/* Writes raw streams: OUT for one thread, and a file beside it for each of several. Which of the two it
 * is may show only at the end, and until then the bytes wait. */
#include "v1.h"

#include <stdlib.h>

enum { MOST_FILES = 65536 };

typedef struct raw_state {
    scratch_file scratch;
    size_t thread_count; /* of those that have had events */
} raw_state;

typedef struct raw_thread {
    stream_writer *writer;
    backlog waiting;
} raw_thread;

static void write_what_waits(const raw_state *state, const raw_thread *own, output *out)
{
    if (own == NULL)
        return;
    backlog_write(&own->waiting, &state->scratch, out);
    output_bytes(out, own->writer->piece.buffer, own->writer->piece.used);
}

static bool refuses_to_split(capture *whole)
{
    const char *path = ((export_job *)whole->context)->path;
    char *obstacle = path != NULL ? find_thread_file(path) : NULL;
    if (path != NULL && obstacle == NULL)
        return false;
    if (path == NULL)
        message("a raw stream holds one thread, and this capture has several; give -o FILE for a file each, "
                "--thread=N for one, or --to=despiker for all in one");
    else
        message("%s is in the way: this capture's threads get a file each, and an older file would be "
                "replaced or pass for one of them; remove it and its like, or give -o another name",
                obstacle);
    free(obstacle);
    export_refuse(whole, EXIT_TROUBLE);
    return true;
}

static void receive(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    export_job *job = whole->context;
    raw_state *state = job->state;
    raw_thread *own = thread->state;
    if (own == NULL) {
        if (++state->thread_count == 2 && refuses_to_split(whole))
            return;
        if (state->thread_count > MOST_FILES) {
            message("a raw stream holds one thread, and this capture has over %d, too many for a file each; "
                    "give --thread=N for one, or --to=tprof2 for all in one",
                    MOST_FILES);
            export_refuse(whole, EXIT_AT_FAULT);
            return;
        }
        own = thread->state = allocate(1, sizeof *own);
        own->writer = stream_writer_new(whole->names, !whole->format->has_checkpoints);
    }
    for (size_t done = 0; done < count;) {
        done += stream_writer_add(own->writer, events + done, count - done);
        if (!stream_writer_is_full(own->writer))
            break;
        if (whole->has_many_threads)
            backlog_add(&own->waiting, &state->scratch, &own->writer->piece);
        else
            output_bytes(job->out, own->writer->piece.buffer, own->writer->piece.used);
        own->writer->piece.used = 0;
    }
}

static void split(capture *whole, size_t file_count)
{
    export_job *job = whole->context;
    output **files = allocate(file_count, sizeof(output *));
    for (size_t i = 0, count = 0; i < whole->thread_count; i++) {
        if (whole->threads[i] == NULL)
            continue;
        char *path = thread_path(job->path, format_value(VALUE_UINT, (value){.as_uint = i}).text);
        output *out = files[count++] = output_open_binary(path);
        write_what_waits(job->state, whole->threads[i]->state, out);
        output_complete(out);
        free(path);
    }
    for (size_t i = 0; i < file_count; i++)
        output_close(files[i], job->status);
    free(files);
    char *pattern = thread_path(job->path, "N");
    message("a raw stream holds one thread, so there are %zu files: %s for thread N", file_count, pattern);
    free(pattern);
    job->is_discarded = true;
}

static void finish(capture *whole)
{
    export_job *job = whole->context;
    raw_state *state = job->state;
    size_t thread_count = 0;
    for (size_t i = 0; i < whole->thread_count; i++)
        thread_count += whole->threads[i] != NULL;
    if (!job->is_discarded && thread_count > 1 && !refuses_to_split(whole))
        split(whole, thread_count);
    for (size_t i = 0; i < whole->thread_count; i++) {
        raw_thread *own = whole->threads[i] != NULL ? whole->threads[i]->state : NULL;
        if (own == NULL)
            continue;
        if (!job->is_discarded)
            write_what_waits(state, own, job->out);
        stream_writer_free(own->writer);
        backlog_free(&own->waiting);
        free(own);
    }
    scratch_file_close(&state->scratch);
}

const export_format raw_export = {.name = "tprof",
                                  .is_binary = true,
                                  .keeps_reserved_zones = true,
                                  .leaves_out = LEAVES_OUT_SITES | LEAVES_OUT_THREAD_IDS,
                                  .state_size = sizeof(raw_state),
                                  .receive = receive,
                                  .finish = finish};
