#include "reading.h"

#include "threads.h"

#include <tprof/listing2.h>

typedef struct read_thread {
    uint32_t number;
    bool has_chunk;
    tprof2_decoder decoder;
    tprof2_restating restating;
} read_thread;

typedef struct reading {
    const receivers2 *receivers;
    tprof2_file file;
    tprof2_site *sites;
    size_t site_count;
    void *threads;
    char *line;
} reading;

static void list_line(const reading *self, const char *end)
{
    fwrite_unlocked(self->line, 1, (size_t)(end - self->line), self->receivers->listing);
}

static void report_finding(const reading *self, tprof2_finding finding, uint64_t offset)
{
    if (self->receivers->on_finding != NULL)
        self->receivers->on_finding(self->receivers->context, finding, offset);
}

static void deliver(const reading *self, uint32_t thread, const tprof2_event *event, uint64_t offset)
{
    const receivers2 *receivers = self->receivers;
    tprof2_site site =
        event->name.site != 0 ? self->sites[event->name.site - 1] : (tprof2_site){.name = event->name.text};
    if (receivers->listing != NULL)
        list_line(self, tprof2_list_event(self->line, thread, event, &site));
    if (receivers->on_event != NULL)
        receivers->on_event(receivers->context, offset);
}

static void read_events(reading *self, const tprof2_chunk *chunk)
{
    read_thread *thread = state_of_thread(&self->threads, chunk->thread, sizeof *thread);
    tprof2_decoder *decoder = &thread->decoder;
    if (tprof2_enter_chunk(decoder, chunk) == TPROF_OK && thread->has_chunk &&
        !tprof2_restates(chunk, &thread->restating))
        report_finding(self, TPROF2_WRONG_RESTATING, chunk->offset);
    thread->has_chunk = true;
    for (tprof2_event event;;) {
        uint64_t offset = decoder->restated_left > 0 ? chunk->offset : decoder->offset;
        if (tprof2_decode(decoder, &event) != TPROF_OK)
            break;
        deliver(self, chunk->thread, &event, offset);
        grow_restating(&thread->restating);
        tprof2_follow(&thread->restating, &event);
        thread->restating.depth =
            decoder->restated_left > 0 ? thread->restating.depth : decoder->depth; /* OPEN-6 */
    }
    tprof2_leave_chunk(&self->file, decoder);
}

static void free_thread(void *thread)
{
    free(((read_thread *)thread)->restating.zones);
    free(thread);
}

mode_result read_file2(const uint8_t *input, size_t size, const receivers2 *receivers)
{
    enum { SMALLEST_SITE = 3 };
    reading self = {.receivers = receivers,
                    .sites = must_allocate(size / SMALLEST_SITE + 1, sizeof *self.sites),
                    .line = must_allocate(TPROF2_LINE_ROOM + 2 * size, 1)};
    tprof2_file *file = &self.file;
    tprof2_file_init(file, tprof2_plain_checksum);
    for (tprof2_chunk chunk; tprof2_next_chunk(file, input + file->offset, size - (size_t)file->offset,
                                               TPROF_LAST_PIECE, &chunk) == TPROF_OK;) {
        if (chunk.kind == TPROF2_HEAD && receivers->listing != NULL)
            list_line(&self, tprof2_list_header(self.line, &chunk.header));
        while (tprof2_next_site(&chunk, &self.sites[self.site_count]))
            self.site_count++;
        if (chunk.kind == TPROF2_EVTS)
            read_events(&self, &chunk);
    }
    if (file->is_finished && receivers->listing != NULL)
        fputs(TPROF2_END_LINE, receivers->listing);
    if (!file->is_finished && file->status == TPROF_DONE)
        report_finding(&self, TPROF2_UNFINISHED, size);
    free_tree(self.threads, compare_thread_numbers, free_thread);
    free(self.sites);
    free(self.line);
    return (mode_result){file->status, file->offset};
}

mode_result list_file2(const uint8_t *input, size_t size, FILE *out)
{
    return read_file2(input, size, &(receivers2){.listing = out});
}
