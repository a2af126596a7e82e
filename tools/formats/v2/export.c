/* Version 2 as an output format. */

#include "events.h"
#include "v2.h"

#include <stdlib.h>

/* The file's site for each of some numbers; 0 until it has one. */
typedef struct site_map {
    uint64_t *sites;
    size_t count, capacity;
} site_map;

typedef struct version2_job {
    file_writer writer;
    bool names_process;
    site_map by_site, by_name;
    thread_numbers numbers;
    size_t placed_count; /* of the threads, by index */
} version2_job;

static version2_job *started_job(capture *whole, const capture_thread *first)
{
    export_job *job = whole->context;
    version2_job *self = job->state;
    if (self->writer.chunk_count == 0) {
        self->writer = writer_to(job->out);
        tprof2_header header = header_of_capture(whole, first);
        self->names_process = header.process_name.size > 0;
        writer_start(&self->writer, &header);
    }
    return self;
}

static uint64_t *place_in(site_map *map, uint32_t number)
{
    EXTEND(map->sites, map->count, map->capacity, (size_t)number + 1);
    return &map->sites[number];
}

static tprof2_name name_in_file(version2_job *self, const capture *whole, const capture_event *event,
                                tprof2_kind kind)
{
    uint64_t unshared = 0;
    uint64_t *site = event->site != NO_SITE  ? place_in(&self->by_site, event->site)
                     : event_has_text(event) ? &unshared
                                             : place_in(&self->by_name, event->name);
    if (site == &unshared && event->text_size <= tprof2_inline_limit(kind))
        return (tprof2_name){.text = {event->text, event->text_size}};
    if (*site == 0) {
        tprof2_site defined = site_of_event(whole, event);
        *site = writer_site(&self->writer, &defined);
    }
    return (tprof2_name){.site = *site};
}

/* A reader finds the index for a large number from the order of the threads' first chunks. */
static void place_threads(version2_job *self, const capture *whole, size_t last)
{
    for (; self->placed_count <= last; self->placed_count++) {
        const capture_thread *thread = whole->threads[self->placed_count];
        if (thread != NULL && thread->state != NULL)
            writer_release(&self->writer,
                           writer_thread(&self->writer, number_of_thread(&self->numbers, whole, thread)));
    }
}

static void write_events(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    version2_job *self = started_job(whole, thread);
    uint32_t number = number_of_thread(&self->numbers, whole, thread);
    bool is_first = thread->state == NULL;
    thread->state = self; /* only says that it has had events */
    count_loss("threads' process names", is_first && thread->process_name != NULL && !self->names_process);
    tprof2_encoder *encoder = writer_thread(&self->writer, number);
    for (const capture_event *event = events; event < events + count; event++) {
        tprof2_event stored = event_to_version2(event);
        if (!is_stored_event(event)) {
            stored.kind = TPROF2_HEARTBEAT;
            if (event->time == encoder->time)
                continue;
        }
        if (tprof2_has_name(stored.kind))
            stored.name = name_in_file(self, whole, event, stored.kind);
        write_good_event(&self->writer, encoder, &stored);
    }
    if (is_first && (number != thread->index || number > MOST_KEPT_NUMBER))
        place_threads(self, whole, thread->index);
    encoder = writer_thread(&self->writer, number);
    if (may_have_ended(thread, encoder->restating.depth))
        writer_release(&self->writer, encoder);
}

static void finish_file(capture *whole)
{
    version2_job *self = started_job(whole, NULL);
    writer_finish(&self->writer, is_whole_capture(whole, ((export_job *)whole->context)->status));
    count_loss("files' costs of recording", whole->other_cost_count);
    thread_numbers_free(&self->numbers);
    free(self->by_site.sites);
    free(self->by_name.sites);
}

const export_format version2_export = {.name = "tprof2",
                                       .is_binary = true,
                                       .keeps_names = true,
                                       .state_size = sizeof(version2_job),
                                       .receive = write_events,
                                       .finish = finish_file};
