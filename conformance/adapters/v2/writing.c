/* The write2 mode. */
#include "conformance/adapters/lines.h"
#include "tools/formats/v2/file.h"

#include <search.h>
#include <tprof/listing2.h>

typedef struct numbered_site {
    tprof2_site site;
    uint64_t number;
} numbered_site;

typedef struct writing {
    file_writer writer;
    void *sites; /* a tree of <search.h> */
} writing;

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

/* A name stays inline if it can. False if a text is too long even for a site. */
static bool give_site(writing *self, tprof2_line *line)
{
    const tprof2_site *site = &line->site;
    if (!tprof2_has_name(line->event.kind) ||
        (site->file.size == 0 && site->line == 0 && site->name.size <= tprof2_inline_limit(line->event.kind)))
        return true;
    numbered_site **found = tfind(site, &self->sites, compare_sites);
    if (found == NULL) {
        numbered_site *added = allocate(1, sizeof *added);
        *added = (numbered_site){*site, writer_site(&self->writer, site)};
        found = allocated(tsearch(added, &self->sites, compare_sites));
    }
    line->event.name = (tprof2_name){.site = (*found)->number};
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
    writing self = {.writer = {.checksum = tprof2_plain_checksum,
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
    while (self.sites != NULL) {
        numbered_site *root = *(numbered_site **)self.sites;
        tdelete(root, &self.sites, compare_sites);
        free(root);
    }
    free(text.copy);
    return result;
}
