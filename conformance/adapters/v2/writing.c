#include "writing.h"

#include "conformance/adapters/lines.h"
#include "threads.h"

#include <tprof/listing2.h>

typedef struct written_thread {
    uint32_t number;
    tprof2_encoder encoder;
    struct written_thread *next;
} written_thread;

typedef struct numbered_site {
    tprof2_site site;
    uint64_t number;
} numbered_site;

typedef struct writing {
    FILE *out;
    uint64_t chunk_count, site_count;
    void *threads, *sites; /* trees of <search.h> */
    written_thread *last_thread;
    uint8_t *scratch; /* holds any chunk but an EVTS */
    size_t scratch_size;
} writing;

/* An encoder returns a size of 0 for a text that is too long, or when no chunk is open. */
static tprof_status save_chunk(writing *self, const uint8_t *chunk, size_t size)
{
    if (size == 0)
        return TPROF_TEXT_LENGTH;
    fwrite(chunk, 1, size, self->out);
    self->chunk_count++;
    return TPROF_OK;
}

static int compare_texts(tprof2_text one, tprof2_text other)
{
    if (one.size != other.size)
        return one.size < other.size ? -1 : 1;
    return one.size > 0 ? memcmp(one.bytes, other.bytes, one.size) : 0;
}

/* Sites come in order, and some systems' trees are not balanced. */
static uint64_t scramble_site(const tprof2_site *site)
{
    uint64_t hash = site->line;
    for (size_t i = 0; i < site->name.size && i < 16; i++)
        hash = hash * 31 + site->name.bytes[site->name.size - 1 - i];
    return hash * UINT64_C(0x9e3779b97f4a7c15);
}

static int compare_sites(const void *left, const void *right)
{
    const tprof2_site *one = left, *other = right;
    if (scramble_site(one) != scramble_site(other))
        return scramble_site(one) < scramble_site(other) ? -1 : 1;
    if (one->line != other->line)
        return one->line < other->line ? -1 : 1;
    int by_name = compare_texts(one->name, other->name);
    return by_name != 0 ? by_name : compare_texts(one->file, other->file);
}

/* A name stays inline if it can. */
static tprof_status give_site(writing *self, tprof2_line *line)
{
    const tprof2_site *site = &line->site;
    if (!tprof2_has_name(line->event.kind) ||
        (site->file.size == 0 && site->line == 0 && site->name.size <= tprof2_inline_limit(line->event.kind)))
        return TPROF_OK;
    numbered_site **found = tfind(site, &self->sites, compare_sites);
    line->event.name = (tprof2_name){.site = found != NULL ? (*found)->number : ++self->site_count};
    if (found != NULL)
        return TPROF_OK;
    numbered_site *added = must_allocate(1, sizeof *added);
    *added = (numbered_site){*site, self->site_count};
    must_have(tsearch(added, &self->sites, compare_sites));
    return save_chunk(self, self->scratch,
                      tprof2_encode_sites(self->scratch, self->scratch_size, added->number, site, 1,
                                          tprof2_plain_checksum));
}

static void close_chunk(writing *self, tprof2_encoder *encoder)
{
    save_chunk(self, encoder->buffer, tprof2_close_chunk(encoder, tprof2_plain_checksum));
}

/* A thread's buffer starts small, since there may be very many, and grows from chunk to chunk. */
static tprof_status write_event(writing *self, const tprof2_line *line)
{
    written_thread *thread = state_of_thread(&self->threads, line->thread, sizeof *thread);
    tprof2_encoder *encoder = &thread->encoder;
    if (encoder->buffer == NULL) {
        enum { FIRST_CAPACITY = 128 };
        tprof2_encoder_init(encoder, line->thread, must_allocate(FIRST_CAPACITY, 1), FIRST_CAPACITY, NULL, 0);
        thread->next = self->last_thread;
        self->last_thread = thread;
    }
    grow_restating(&encoder->restating);
    tprof_status status;
    while ((status = tprof2_encode(encoder, &line->event)) == TPROF_FULL) {
        if (encoder->used == 0 && encoder->capacity >= TPROF2_AMPLE_BUFFER)
            abort(); /* the encoder promises that this is enough */
        close_chunk(self, encoder);
        if (encoder->capacity < TPROF2_AMPLE_BUFFER)
            encoder->buffer = must_have(realloc(encoder->buffer, encoder->capacity *= 2));
    }
    return status;
}

static tprof_status write_line(writing *self, tprof2_line *line)
{
    if (line->kind == TPROF2_HEADER_LINE)
        return save_chunk(
            self, self->scratch,
            tprof2_encode_start(self->scratch, self->scratch_size, &line->header, tprof2_plain_checksum));
    if (line->kind == TPROF2_EVENT_LINE) {
        tprof_status status = give_site(self, line);
        return status == TPROF_OK ? write_event(self, line) : status;
    }
    for (written_thread *thread = self->last_thread; thread != NULL; thread = thread->next)
        close_chunk(self, &thread->encoder);
    save_chunk(
        self, self->scratch,
        tprof2_encode_end(self->scratch, self->scratch_size, self->chunk_count, tprof2_plain_checksum));
    return TPROF_DONE;
}

static void free_thread(void *thread)
{
    tprof2_encoder *encoder = &((written_thread *)thread)->encoder;
    free(encoder->buffer);
    free(encoder->restating.zones);
    free(thread);
}

mode_result write_file2(const uint8_t *input, size_t size, FILE *out)
{
    writing self = {.out = out, .scratch_size = size + TPROF2_LINE_ROOM};
    self.scratch = must_allocate(self.scratch_size, 1);
    lines text = copy_lines(input, size);
    mode_result result = {size > 0 ? TPROF_OK : TPROF_MISUSE, 0};
    while (result.status != TPROF_MISUSE && next_line(&text)) {
        tprof2_line line;
        if (tprof2_parse_line(text.line, text.size, &line) != NULL ||
            (line.kind == TPROF2_HEADER_LINE) != (text.line == text.copy) ||
            (line.kind == TPROF2_LAST_LINE) != (text.next == text.end))
            result.status = TPROF_MISUSE;
        else if (result.status == TPROF_OK)
            result = (mode_result){write_line(&self, &line), (uint64_t)(text.line - text.copy)};
    }
    free_tree(self.threads, compare_thread_numbers, free_thread);
    free_tree(self.sites, compare_sites, free);
    free(self.scratch);
    free(text.copy);
    return result;
}
