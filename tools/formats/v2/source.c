/* Version 2 as an input format.
 *
 * With a time range it reads only the chunks that bear on the range (section 7 of the spec). It passes over
 * the same ones in a pipe as in a file, so the result is the same, whatever they hold. */
#include "events.h"
#include "v2.h"

#include <stdlib.h>
#include <tprof/reader2.h>

/* Beyond this, merging costs more time and memory than the halves save. */
enum { MOST_THREADS_IN_HALVES = 8 * 1024 };

typedef struct file_thread {
    uint32_t index;
    enum { NOT_BEGUN, BEGUN, PAST_RANGE } progress;
} file_thread;

/* What a thread needs besides, unless it rests. */
typedef struct busy_thread {
    tprof2_decoder decoder;

    /* Its latest chunk that starts before the range, which is read only if no later one does. */
    tprof2_file before_held;
    uint64_t held_time;
    size_t held_size; /* 0 if there is none */
    uint8_t *held;    /* a copy, unless the input can be read again */
} busy_thread;

typedef struct version2_source {
    chunk_reader reader;
    input *in;
    tprof2_file file;
    uint64_t start, end; /* the range, in the file's time */

    thread_table busy;
    file_thread *threads; /* by their places in `busy` */
    size_t thread_count, thread_capacity;
    thread_indexes indexes;
} version2_source;

static size_t place_of(version2_source *self, uint32_t number)
{
    size_t place = place_of_thread(&self->busy, number);
    if (place == MOST_THREADS_IN_HALVES)
        source_decline_halves(self->reader.from);
    if (place == self->thread_count)
        APPEND(self->threads, self->thread_count, self->thread_capacity,
               (file_thread){.index = take_index(&self->indexes, number)});
    return place;
}

static busy_thread *wake(version2_source *self, size_t place)
{
    busy_thread *thread = self->busy.states[place];
    if (thread == NULL) {
        thread = self->busy.states[place] = allocate(1, sizeof *thread);
        resume_decoder(&self->busy, place, &thread->decoder);
    }
    return thread;
}

static void read_events(version2_source *self, tprof2_file *file, size_t place, const tprof2_chunk *chunk)
{
    if (!source_reach(self->reader.from, chunk->offset))
        return;
    file_thread *thread = &self->threads[place];
    tprof2_decoder *decoder = &wake(self, place)->decoder;
    bool only_spans = thread->progress == PAST_RANGE;
    if (only_spans)
        *decoder = (tprof2_decoder){0};
    if (tprof2_enter_chunk(decoder, chunk) == TPROF_OK)
        send_chunk(&self->reader, decoder, thread->index, chunk->thread, only_spans);
    tprof2_leave_chunk(file, decoder);
    thread->progress = only_spans || (chunk->time >= self->end) ? PAST_RANGE : BEGUN;
    if (decoder->depth == 0)
        rest_thread(&self->busy, place, decoder->time, NULL);
}

static void report_fault(version2_source *self, const tprof2_file *file)
{
    if (!self->reader.from->has_failed && report_version2_end(self->in->name, file) != EXIT_FINE)
        source_fail(self->reader.from);
}

static void read_held(version2_source *self, size_t place)
{
    busy_thread *thread = self->busy.states[place];
    if (thread == NULL || thread->held_size == 0)
        return;
    tprof2_file file = thread->before_held;
    uint8_t *held = thread->held;
    size_t size = thread->held_size;
    thread->held_size = 0;
    if (!source_is_done(self->reader.from)) {
        if (held == NULL) {
            held = allocate(1, size + INPUT_PADDING);
            size = input_read_at(self->in, file.offset, held, size);
        }
        tprof2_chunk chunk;
        if (tprof2_next_chunk(&file, held, size, TPROF_LAST_PIECE, &chunk) == TPROF_OK &&
            chunk.kind == TPROF2_EVTS)
            read_events(self, &file, place, &chunk);
        report_fault(self, &file);
    }
    free(held);
}

/* Looks at the next chunk's first bytes. Returns whether it is all there, and is one of events. */
static bool glance_at_events(input *in, tprof2_chunk *chunk)
{
    uint8_t bytes[TPROF2_GLANCE_SIZE];
    if (in->is_file ? input_read_at(in, in->offset, bytes, sizeof bytes) < sizeof bytes
                    : !input_need(in, sizeof bytes))
        return false;
    if (tprof2_glance(in->is_file ? bytes : in->bytes, sizeof bytes, chunk) != TPROF_OK ||
        chunk->kind != TPROF2_EVTS || chunk->size < sizeof bytes)
        return false;
    return in->is_file ? in->offset + chunk->size <= in->file_size : input_need(in, chunk->size);
}

static void hold(version2_source *self, busy_thread *thread, const tprof2_chunk *chunk)
{
    thread->before_held = self->file;
    thread->held_time = chunk->time;
    thread->held_size = chunk->size;
    if (!self->in->is_file) {
        thread->held = allocated(realloc(thread->held, chunk->size + INPUT_PADDING));
        memcpy(thread->held, self->in->bytes, chunk->size + INPUT_PADDING);
    }
}

/* Passes over the next chunk, if the range or this half of the file does not need it, or not yet. */
static bool pass_over(version2_source *self)
{
    tprof2_chunk chunk;
    bool is_others = self->file.offset < source_second_half_start(self->reader.from);
    if ((self->start == 0 && self->end == NO_END && !is_others) || self->file.chunk_count == 0 ||
        self->file.is_finished || self->thread_count >= MAX_THREADS || !glance_at_events(self->in, &chunk))
        return false;
    size_t place = place_of(self, chunk.thread);
    const file_thread *thread = &self->threads[place];
    /* A deeper chunk does not restate all its zones. */
    if (thread->progress == NOT_BEGUN && (chunk.time < self->start || is_others) &&
        chunk.time >= wake(self, place)->held_time && chunk.depth <= TPROF2_MAX_RESTATED)
        hold(self, wake(self, place), &chunk);
    else if (thread->progress != PAST_RANGE || chunk.reach < self->end)
        return false;
    tprof2_skip_chunk(&self->file, &chunk);
    if (chunk.size <= self->in->size)
        input_skip(self->in, chunk.size);
    else
        input_seek(self->in, self->file.offset);
    return true;
}

static void read_chunks(version2_source *self)
{
    for (tprof2_chunk chunk; !source_is_done(self->reader.from);) {
        if (pass_over(self))
            continue;
        if (read_next_chunk(self->in, &self->file, &chunk) != TPROF_OK)
            break;
        if (chunk.kind == TPROF2_HEAD)
            take_header(&self->reader, &chunk.header);
        take_sites(&self->reader, &chunk);
        if (chunk.kind == TPROF2_EVTS) {
            size_t place = place_of(self, chunk.thread);
            read_held(self, place);
            read_events(self, &self->file, place, &chunk);
        }
    }
    for (size_t i = 0; i < self->thread_count; i++)
        read_held(self, i);
}

static uint64_t in_file_time(uint64_t time, uint64_t delay)
{
    return time == NO_END ? NO_END : time > delay ? time - delay : 0;
}

static void read_file(version2_source *self, source *from)
{
    self->reader = (chunk_reader){.from = from};
    self->in = from->in;
    thread_table_restart(&self->busy);
    for (size_t i = 0; i < self->thread_count; i++)
        self->threads[i].progress = NOT_BEGUN;
    tprof2_file_init(&self->file, tprof2_fast_checksum);
    read_chunks(self);
    report_fault(self, &self->file);
    from->whole->is_unfinished |= !self->file.is_finished;
    if (self->file.status == TPROF_DONE && !self->file.is_finished && !from->has_failed)
        source_lacks_end(from);
    chunk_reader_free(&self->reader);
}

static void read_version2(source *from)
{
    const capture_options *options = from->whole->options;
    version2_source self = {.start = in_file_time(options->start, from->delay),
                            .end = in_file_time(options->end, from->delay)};
    source_expect_many_threads(from);
    do
        read_file(&self, from);
    while (source_next_dump(from));
    thread_table_free(&self.busy);
    free(self.threads);
}

static file_extent read_extent(input *in)
{
    uint64_t first = UINT64_MAX;
    file_walk walk = walk_begin(tprof2_fast_checksum);
    for (tprof2_chunk chunk; walk_input(&walk, in, &chunk); walk_skip_events(&walk))
        if (chunk.kind == TPROF2_EVTS && chunk.time < first)
            first = chunk.time;
    walk_end(&walk);
    return (file_extent){first, walk.last_time};
}

static file_origin read_origin(input *in)
{
    for (;; input_more(in)) {
        tprof2_file file;
        tprof2_chunk head;
        tprof2_file_init(&file, tprof2_fast_checksum);
        tprof_status status = tprof2_next_chunk(&file, in->bytes, in->size,
                                                in->has_ended ? TPROF_LAST_PIECE : TPROF_MORE_FOLLOWS, &head);
        if (status == TPROF_OK)
            return (file_origin){head.header.monotonic_start_ns, head.header.wall_start_ns,
                                 head.header.zone_cost_ps, head.header.process_id};
        if (status != TPROF_NEED_INPUT)
            return (file_origin){0};
    }
}

/* The rest of the signature shows damage, which the reader then names. */
static bool has_signature(const uint8_t *bytes, size_t size)
{
    return size >= 4 && memcmp(bytes, TPROF2_SIGNATURE, 4) == 0;
}

const input_format version2_format = {.name = "tprof2",
                                      .description = "version 2 file",
                                      .matches = has_signature,
                                      .read = read_version2,
                                      .read_origin = read_origin,
                                      .read_extent = read_extent,
                                      .has_halves = true};
