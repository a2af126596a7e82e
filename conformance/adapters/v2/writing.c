/* The write2 mode. */
#include "conformance/adapters/lines.h"
#include "tools/formats/v2/file.h"

#include <tprof/listing2.h>

typedef struct numbered_site {
    tprof2_site site;
    uint64_t number;
} numbered_site;

/* A site that has lost its place among these is defined again. */
enum { RECENT_SITES = 1 << 10 };

typedef struct writing {
    file_writer writer;
    numbered_site recent[RECENT_SITES];
} writing;

static bool is_same_text(tprof2_text one, tprof2_text other)
{
    return one.size == other.size && (one.size == 0 || memcmp(one.bytes, other.bytes, one.size) == 0);
}

/* A name stays inline if it can. False if a text is too long even for a site. */
static bool give_site(writing *self, tprof2_line *line)
{
    const tprof2_site *site = &line->site;
    if (!tprof2_has_name(line->event.kind) ||
        (site->file.size == 0 && site->line == 0 && site->name.size <= tprof2_inline_limit(line->event.kind)))
        return true;
    uint8_t last_byte = site->name.size > 0 ? site->name.bytes[site->name.size - 1] : 0;
    numbered_site *known = &self->recent[(site->line + 4 * (uint64_t)last_byte) % RECENT_SITES];
    if (known->number == 0 || known->site.line != site->line || !is_same_text(known->site.name, site->name) ||
        !is_same_text(known->site.file, site->file))
        *known = (numbered_site){*site, writer_site(&self->writer, site)};
    line->event.name = (tprof2_name){.site = known->number};
    return line->event.name.site != 0;
}

static tprof_status write_line(writing *self, tprof2_line *line)
{
    if (line->kind == TPROF2_LAST_LINE) {
        /* Newest first, so that a reader meets the threads out of order. */
        for (size_t i = self->writer.threads.count; i-- > 0;)
            writer_flush(&self->writer, self->writer.threads.states[i]);
        return TPROF_DONE;
    }
    if (line->kind == TPROF2_HEADER_LINE)
        return writer_start(&self->writer, &line->header) ? TPROF_OK : TPROF_TEXT_LENGTH;
    if (!give_site(self, line))
        return TPROF_TEXT_LENGTH;
    return writer_event(&self->writer, writer_thread(&self->writer, line->thread), &line->event);
}

static void save_to_file(void *file, const void *bytes, size_t size)
{
    fwrite(bytes, 1, size, file);
}

mode_result write_file2(const uint8_t *input, size_t size, FILE *out)
{
    writing self = {.writer = {.checksum = tprof2_fast_checksum,
                               .save = save_to_file,
                               .context = out,
                               .makes_many_chunks = true}};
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
    writer_finish(&self.writer, result.status == TPROF_DONE);
    free(text.copy);
    return result;
}
