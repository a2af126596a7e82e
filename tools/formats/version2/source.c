/* Version 2 as an input format. */
#include "events.h"
#include "tools/base/memory.h"
#include "tools/formats/formats.h"
#include "walk.h"

#include <stdlib.h>

typedef struct version2_source {
    source *from;
    capture_thread *thread;
    uint32_t *sites; /* the capture's number for each of the file's */
    size_t site_capacity;
    uint32_t process_name;
    name_table texts;
} version2_source;

static uint32_t number_of(const source *from, tprof2_text text)
{
    return name_id_unpadded(from->whole->names, text.bytes, (uint32_t)text.size);
}

static void take_header(version2_source *self, const tprof2_header *header)
{
    capture *whole = self->from->whole;
    self->process_name =
        name_id_unpadded(&self->texts, header->process_name.bytes, (uint32_t)header->process_name.size);
    if (header->zone_cost_ps > 0)
        whole->zone_cost = (double)header->zone_cost_ps / 1000;
    if (whole->thread_count > 0)
        return;
    whole->recording.wall_start_ns = header->wall_start_ns;
    whole->recording.monotonic_start_ns = header->monotonic_start_ns;
    whole->recording.process_id = header->process_id;
}

static void take_chunk(file_walk *walk, const tprof2_chunk *chunk)
{
    version2_source *self = walk->context;
    source *from = self->from;
    if (chunk->kind == TPROF2_HEAD)
        take_header(self, &chunk->header);
    if (chunk->kind == TPROF2_EVTS) {
        self->thread = source_thread(from, chunk->thread);
        name_text process = name_of(&self->texts, self->process_name);
        if (self->thread != NULL && self->thread->process_name == NULL && process.size > 0)
            source_name_process(self->thread, process);
    }
    RESERVE(self->sites, self->site_capacity, walk->file.site_count);
    tprof2_chunk sites = *chunk;
    size_t count = chunk->first_site - 1;
    for (tprof2_site site; tprof2_next_site(&sites, &site);)
        self->sites[count++] =
            source_site(from, (capture_site){number_of(from, site.name), number_of(from, site.file),
                                             (uint32_t)site.line});
}

static void take_event(file_walk *walk, const tprof2_event *stored)
{
    version2_source *self = walk->context;
    source *from = self->from;
    capture_event event = event_from_version2(stored);
    if (event.time > MAX_TIME_NS)
        source_fault(from, walk->event_offset, "the time is beyond the limit of 228 years");
    if (from->has_failed)
        return;
    if (stored->name.site != 0) {
        event.site = self->sites[stored->name.site - 1];
        source_label(from, &event, capture_site_of(from->whole, event.site).name);
    } else if (event_has_text(&event)) {
        event.text = stored->name.text.bytes;
        event.text_size = (uint32_t)stored->name.text.size;
    } else if (tprof2_has_name(stored->kind)) {
        event.name = number_of(from, stored->name.text);
    }
    source_emit(from, self->thread, &event);
}

static void end_chunk(file_walk *walk)
{
    source *from = ((version2_source *)walk->context)->from;
    source_flush(from);
    source_forget_names(from);
    walk->is_stopped = source_is_done(from);
}

static void read_version2(source *from)
{
    version2_source self = {.from = from};
    file_walk walk = {.in = from->in,
                      .on_chunk = take_chunk,
                      .on_event = take_event,
                      .after_chunk = end_chunk,
                      .context = &self};
    source_expect_many_threads(from);
    walk_file(&walk);
    from->whole->is_unfinished |= !walk.file.is_finished;
    if (report_version2_end(from->in->name, &walk.file) != EXIT_FINE)
        source_fail(from);
    else if (walk.file.status == TPROF_DONE && !walk.file.is_finished)
        message("%s: the recording did not finish; this is all that the file holds", from->in->name);
    free(self.sites);
    name_table_free(&self.texts);
}

/* The rest of the signature shows damage, which the reader then names. */
static bool has_signature(const uint8_t *bytes, size_t size)
{
    return size >= 4 && memcmp(bytes, TPROF2_SIGNATURE, 4) == 0;
}

const input_format version2_format = {
    .name = "tprof2", .description = "version 2 file", .matches = has_signature, .read = read_version2};
