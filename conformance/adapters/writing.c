/* Version 1's writing modes. */
#include "lines.h"

#include <tprof/framing.h>
#include <tprof/listing.h>

/* No request is longer than its lines, so this holds any stream that the input asks for. */
static size_t ample_capacity(const lines *text)
{
    return (size_t)(text->end - text->copy) + TPROF_MAX_REQUEST_SIZE;
}

static tprof_status write_lines(lines *text, size_t capacity, FILE *out)
{
    uint8_t *bytes = allocate(capacity, 1);
    tprof_event_writer writer;
    tprof_event_writer_init(&writer, bytes, capacity);
    tprof_status status = TPROF_OK;
    for (tprof_event event; status == TPROF_OK && next_line(text);)
        status = tprof_parse_event(text->line, text->size, &event) != NULL
                     ? TPROF_MISUSE
                     : tprof_write_event(&writer, &event);
    if (status == TPROF_OK)
        status = tprof_event_writer_finish(&writer);
    fwrite(bytes, 1, writer.encoder.used, out);
    free(bytes);
    return status == TPROF_OK || status == TPROF_FULL ? TPROF_DONE : status;
}

mode_result write_stream(const uint8_t *input, size_t size, FILE *out)
{
    lines text = copy_lines(input, size);
    tprof_status status = write_lines(&text, ample_capacity(&text), out);
    free(text.copy);
    return (mode_result){.status = status};
}

mode_result write_bounded(const uint8_t *input, size_t size, FILE *out)
{
    lines text = copy_lines(input, size);
    size_t capacity;
    tprof_status status = TPROF_MISUSE;
    if (next_line(&text) && take_number(&text, '\n', &capacity) && capacity >= SPARE_CAPACITY)
        status = write_lines(&text, capacity < ample_capacity(&text) ? capacity : ample_capacity(&text), out);
    free(text.copy);
    return (mode_result){.status = status};
}

typedef struct framed_thread {
    tprof_event_writer writer;
    uint8_t *body;
    size_t capacity;
    bool needs_checkpoint;
} framed_thread;

static void send_chunk(framed_thread *thread, size_t index, FILE *out)
{
    tprof_encoder *encoder = &thread->writer.encoder;
    if (encoder->used == 0)
        return;
    uint8_t header[TPROF_CHUNK_HEADER_SIZE];
    tprof_write_chunk_header(header, (unsigned)index, (uint32_t)encoder->used);
    fwrite(header, 1, sizeof header, out);
    fwrite(thread->body, 1, encoder->used, out);
    tprof_encoder_continue_in(encoder, thread->body, thread->capacity);
    thread->needs_checkpoint = true;
}

static tprof_status frame_line(lines *text, framed_thread *threads, size_t chunk_size, FILE *out)
{
    size_t index;
    tprof_event event;
    if (!take_number(text, '\t', &index) || index >= TPROF_MAX_THREADS ||
        tprof_parse_event(text->line, text->size, &event) != NULL)
        return TPROF_MISUSE;
    framed_thread *thread = &threads[index];
    tprof_encoder *encoder = &thread->writer.encoder;
    if (thread->body == NULL) {
        thread->capacity = chunk_size + TPROF_CHECKPOINT_SIZE + TPROF_MAX_REQUEST_SIZE;
        thread->body = allocate(thread->capacity, 1);
        tprof_event_writer_init(&thread->writer, thread->body, thread->capacity);
    }
    if (thread->needs_checkpoint)
        tprof_encode_checkpoint(encoder, encoder->time); /* MT-5 */
    thread->needs_checkpoint = false;
    tprof_status status = tprof_write_event(&thread->writer, &event);
    if (encoder->used >= chunk_size && !tprof_takes_name(event.id)) /* MT-6 */
        send_chunk(thread, index, out);
    return status;
}

mode_result write_threads(const uint8_t *input, size_t size, FILE *out)
{
    lines text = copy_lines(input, size);
    framed_thread *threads = allocate(TPROF_MAX_THREADS, sizeof *threads);
    size_t chunk_size = 0;
    tprof_status status = next_line(&text) && take_number(&text, '\n', &chunk_size) ? TPROF_OK : TPROF_MISUSE;
    while (status == TPROF_OK && next_line(&text))
        status = frame_line(&text, threads, chunk_size < size ? chunk_size : size, out);
    for (size_t index = 0; index < TPROF_MAX_THREADS; index++) {
        if (threads[index].body != NULL && status == TPROF_OK) {
            status = tprof_event_writer_finish(&threads[index].writer);
            send_chunk(&threads[index], index, out);
        }
        free(threads[index].body);
    }
    free(threads);
    free(text.copy);
    return (mode_result){.status = status == TPROF_OK ? TPROF_DONE : status};
}
