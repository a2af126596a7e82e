/* The threads and seek modes. */
#include "conformance/selftest/faulty/faulty.h"

enum { HEADER_SIZE = 8, CHECKPOINT_SIZE = 9, THREADS = 1024 };

static uint32_t read_word(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static bool list_chunk(text body, uint32_t thread, FILE *out)
{
    static uint64_t times[THREADS + 1];
    uint64_t *time = &times[NARROWED(thread_table_bits, thread)];
    reader chunk = {.input = body, .time = HAS(chunk_restarts_time) ? 0 : *time};
    if (HAS(trusts_opening_checkpoint) && body.size > 0 && body.bytes[0] == CHECKPOINT)
        chunk.time = 0;
    for (event next; read_event(&chunk, &next);) {
        fprintf(out, "%" PRIu32 "\t", thread);
        print_event(out, &next);
    }
    *time = chunk.time;
    return chunk.error == NULL || (HAS(allows_split_event) && strcmp(chunk.error, "truncated") == 0) ||
           (HAS(allows_zero_tail_in_chunk) && strcmp(chunk.error, "zero-tail") == 0);
}

int list_threads(text input, FILE *out)
{
    for (size_t at = 0; at < input.size;) {
        if (input.size - at < HEADER_SIZE)
            return HAS(allows_cut_header) ? DONE : REJECTED;
        uint64_t thread = NARROWED(thread_index_bits, read_word(input.bytes + at));
        uint64_t size = NARROWED(chunk_size_bits, read_word(input.bytes + at + 4));
        at += HEADER_SIZE;
        if (thread >= OFF_BY(thread_limit_off_by, THREADS) || (size == 0 && !HAS(allows_empty_chunk)))
            return REJECTED;
        text body = {input.bytes + at, size < input.size - at ? (size_t)size : input.size - at};
        if (!list_chunk(body, (uint32_t)thread, out) || (body.size < size && !HAS(allows_cut_chunk)))
            return REJECTED;
        at += body.size;
    }
    return DONE;
}

/* Takes anything that looks like a checkpoint for one. */
static bool scan_for_checkpoint(reader *self, event *next)
{
    for (; self->at + CHECKPOINT_SIZE <= self->input.size; self->at++) {
        reader trial = {.input = {self->input.bytes + self->at, CHECKPOINT_SIZE}};
        if (trial.input.bytes[0] == CHECKPOINT && read_event(&trial, next)) {
            next->offset = self->at++;
            return true;
        }
    }
    return false;
}

static void print_checkpoint(FILE *out, const event *found)
{
    if (found->id == CHECKPOINT)
        fprintf(out, "\t%zu\t%" PRIu64, found->offset, NARROWED(seek_time_bits, found->time));
    else
        fputs("\t-\t-", out);
}

static void seek(text stream, size_t offset, FILE *out)
{
    reader self = {.input = stream};
    event before = {.id = INFO}, after = before, next;
    while (after.id != CHECKPOINT &&
           (HAS(seek_trusts_candidates) ? scan_for_checkpoint : read_event)(&self, &next)) {
        if (next.id != CHECKPOINT || (HAS(seek_misses_last_checkpoint) && self.at == stream.size) ||
            (HAS(seek_misses_first_checkpoint) && next.offset == 0))
            continue;
        if (next.offset + HAS(seek_strictly_before) <= offset && !PAST(seek_window, offset - next.offset))
            before = next;
        if (next.offset >= offset + HAS(seek_strictly_after))
            after = next;
    }
    fprintf(out, "%zu", offset);
    print_checkpoint(out, &before);
    print_checkpoint(out, &after);
    fputs("\n", out);
}

int list_seeks(text input, FILE *out)
{
    char *at = (char *)input.bytes;
    size_t line_size = strcspn(at, "\n") + 1;
    if (line_size > input.size)
        return REJECTED;
    do {
        size_t offset = (size_t)strtoull(at, &at, 10);
        seek((text){input.bytes + line_size, input.size - line_size}, offset, out);
    } while (*at++ == '\t');
    return DONE;
}
