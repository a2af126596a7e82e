#include <tprof/reader2.h>

static void take_sites(tprof2_reader *reader, tprof2_chunk *chunk)
{
    if (reader->file.site_count > reader->site_capacity) {
        reader->file.status = TPROF_FULL;
        return;
    }
    size_t count = (size_t)chunk->first_site - 1;
    for (tprof2_site site; tprof2_next_site(chunk, &site);)
        reader->sites[count++] = site;
}

/* Returns NULL if the thread is new and there is no room for it. */
static tprof2_thread *thread_numbered(tprof2_reader *reader, uint32_t number)
{
    size_t low = 0, high = reader->thread_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (reader->threads[middle].number < number)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < reader->thread_count && reader->threads[low].number == number)
        return &reader->threads[low];
    if (reader->thread_count == reader->thread_capacity)
        return NULL;
    for (size_t i = reader->thread_count; i > low; i--)
        reader->threads[i] = reader->threads[i - 1];
    reader->threads[low] = (tprof2_thread){.number = number, .arrival = reader->thread_count++};
    return &reader->threads[low];
}

static void take_chunk(tprof2_reader *reader)
{
    size_t offset = (size_t)reader->file.offset;
    const uint8_t *rest = offset == 0 ? reader->bytes : reader->bytes + offset; /* empty input may be NULL */
    tprof2_chunk chunk;
    if (tprof2_next_chunk(&reader->file, rest, reader->size - offset, TPROF_LAST_PIECE, &chunk) != TPROF_OK)
        return;
    if (chunk.kind == TPROF2_HEAD)
        reader->header = chunk.header;
    if (chunk.kind == TPROF2_SITE)
        take_sites(reader, &chunk);
    if (chunk.kind == TPROF2_EVTS) {
        reader->thread = chunk.thread;
        reader->current = thread_numbered(reader, chunk.thread);
        if (reader->current != NULL)
            tprof2_enter_chunk(&reader->current->decoder, &chunk);
        else
            reader->file.status = TPROF_FULL;
    }
}

void(tprof2_reader_init)(tprof2_reader *reader, const void *bytes, size_t size, tprof2_site *sites,
                         size_t site_capacity, tprof2_thread *threads, size_t thread_capacity)
{
    *reader = (tprof2_reader){.bytes = (const uint8_t *)bytes,
                              .size = size,
                              .sites = sites,
                              .site_capacity = site_capacity,
                              .threads = threads,
                              .thread_capacity = thread_capacity};
    tprof2_file_init(&reader->file, tprof2_fast_checksum);
    take_chunk(reader);
}

static void leave_thread(tprof2_reader *reader)
{
    tprof2_leave_chunk(&reader->file, &reader->current->decoder);
    reader->current = NULL;
    reader->run = (tprof2_run){0};
}

tprof_status tprof2_next_event_in_general(tprof2_reader *reader, tprof2_event *event)
{
    if (reader->current != NULL) {
        tprof2_end_run(&reader->current->decoder, &reader->run);
        reader->current->last_time = reader->run.time;
    }
    for (; reader->file.status == TPROF_OK; take_chunk(reader)) {
        if (reader->current == NULL)
            continue;
        if (tprof2_decode(&reader->current->decoder, event) == TPROF_OK) {
            reader->run = tprof2_begin_run(&reader->current->decoder);
            return TPROF_OK;
        }
        leave_thread(reader);
    }
    *event = (tprof2_event){.type = TPROF2_INT};
    return reader->file.status;
}

tprof_status(tprof2_next_event)(tprof2_reader *reader, tprof2_event *event)
{
    return tprof2_next_event_inline(reader, event);
}

void(tprof2_zone_reader_init)(tprof2_zone_reader *zones, tprof2_reader *reader, tprof2_begun_zone *stacks,
                              size_t max_depth)
{
    *zones = (tprof2_zone_reader){.reader = reader, .stacks = stacks, .max_depth = max_depth};
}

static void take_up_stack(tprof2_zone_reader *zones, const tprof2_thread *thread)
{
    zones->stack = zones->stacks + thread->arrival * zones->max_depth;
    zones->depth = thread->open_zones;
    zones->thread = thread->number;
}

static tprof_status next_unfinished_zone(tprof2_zone_reader *zones, tprof2_zone *zone)
{
    tprof2_reader *reader = zones->reader;
    for (; zones->threads_ended < reader->thread_count; zones->threads_ended++) {
        tprof2_thread *thread = &reader->threads[zones->threads_ended];
        if (thread->open_zones > 0) {
            take_up_stack(zones, thread);
            tprof2_pop_zone(zones, thread->last_time, zone);
            zone->is_unfinished = true;
            thread->open_zones--;
            return TPROF_OK;
        }
    }
    return reader->file.status;
}

tprof_status tprof2_zone_step(tprof2_zone_reader *zones, tprof2_zone *zone)
{
    tprof2_reader *reader = zones->reader;
    *zone = (tprof2_zone){0};
    if (reader->current != NULL)
        reader->current->open_zones = zones->depth;
    reader->run = zones->run;
    tprof2_event event;
    tprof_status status = tprof2_next_event_in_general(reader, &event);
    zones->run = reader->run;
    if (status != TPROF_OK)
        return next_unfinished_zone(zones, zone);
    take_up_stack(zones, reader->current);
    if (event.kind == TPROF2_ZONE_END)
        return tprof2_pop_zone(zones, event.time, zone);
    if (event.kind == TPROF2_ZONE_START && zones->depth == zones->max_depth) {
        reader->file.status = TPROF_TOO_DEEP;
        reader->current->last_time = event.time;
        leave_thread(reader);
        zones->run = reader->run;
    } else if (event.kind == TPROF2_ZONE_START) {
        zones->stack[zones->depth++] = (tprof2_begun_zone){event.time, event.name};
    }
    return TPROF_NEED_INPUT;
}

tprof_status(tprof2_next_zone)(tprof2_zone_reader *zones, tprof2_zone *zone)
{
    return tprof2_next_zone_inline(zones, zone);
}
