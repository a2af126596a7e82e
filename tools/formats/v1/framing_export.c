/* Writes the multi-thread framing. */
#include "v1.h"

#include <tprof/framing.h>

/* A thread that --thread chose is the only one in the file, so any index will do for it. */
static unsigned chunk_index(const capture *whole, const capture_thread *thread)
{
    return thread->index >= TPROF_MAX_THREADS && whole->options->thread != ALL_THREADS ? 0 : thread->index;
}

static void write_chunk(capture *whole, const capture_thread *thread)
{
    output *out = ((export_job *)whole->context)->out;
    output *piece = &((stream_writer *)thread->state)->piece;
    if (piece->used == 0)
        return;
    uint8_t header[TPROF_CHUNK_HEADER_SIZE];
    tprof_write_chunk_header(header, chunk_index(whole, thread), (uint32_t)piece->used);
    output_bytes(out, header, sizeof header);
    output_bytes(out, piece->buffer, piece->used);
    piece->used = 0;
}

static void receive(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    if (chunk_index(whole, thread) >= TPROF_MAX_THREADS) {
        message("the framing holds threads 0 to %d, and this capture has a thread %u; --to=tprof2 holds "
                "them all, and --to=tprof -o OUT writes a file for each",
                TPROF_MAX_THREADS - 1, thread->index);
        export_refuse(whole, EXIT_AT_FAULT);
        return;
    }
    if (thread->state == NULL)
        thread->state = stream_writer_new(whole->names, true);
    for (size_t done = 0; done < count;) {
        done += stream_writer_add(thread->state, events + done, count - done);
        if (stream_writer_is_full(thread->state))
            write_chunk(whole, thread);
    }
}

static void finish(capture *whole)
{
    const export_job *job = whole->context;
    for (size_t i = 0; i < whole->thread_count; i++) {
        if (whole->threads[i] == NULL || whole->threads[i]->state == NULL)
            continue;
        if (!job->is_discarded)
            write_chunk(whole, whole->threads[i]);
        stream_writer_free(whole->threads[i]->state);
    }
}

const export_format framing_export = {.name = "despiker",
                                      .is_binary = true,
                                      .keeps_reserved_zones = true,
                                      .leaves_out = LEAVES_OUT_SITES | LEAVES_OUT_THREAD_IDS,
                                      .receive = receive,
                                      .finish = finish};
