#include "file.h"

#include <stdlib.h>
#include <string.h>
#include <tprof/reader2.h>

typedef struct walked_thread {
    tprof2_decoder decoder;
    tprof2_restating restating;
} walked_thread;

tprof2_site copy_site(const tprof2_site *site)
{
    uint8_t *name = allocate(site->name.size + site->file.size, 1), *file = name + site->name.size;
    if (site->name.size > 0)
        memcpy(name, site->name.bytes, site->name.size);
    if (site->file.size > 0)
        memcpy(file, site->file.bytes, site->file.size);
    return (tprof2_site){{name, site->name.size}, {file, site->file.size}, site->line};
}

file_walk walk_begin(tprof2_checksum *checksum)
{
    file_walk walk = {0};
    tprof2_file_init(&walk.file, checksum);
    return walk;
}

bool walk_bytes(file_walk *walk, const uint8_t *bytes, size_t size, tprof2_chunk *chunk)
{
    size_t offset = (size_t)walk->file.offset;
    if (tprof2_next_chunk(&walk->file, bytes + offset, size - offset, TPROF_LAST_PIECE, chunk) != TPROF_OK)
        return false;
    walk_enter(walk, chunk);
    return true;
}

static void keep_sites(file_walk *walk, tprof2_chunk chunk)
{
    for (tprof2_site site; tprof2_next_site(&chunk, &site);)
        APPEND(walk->sites, walk->site_count, walk->site_capacity, copy_site(&site));
}

void walk_enter(file_walk *walk, const tprof2_chunk *chunk)
{
    walk->chunk_offset = chunk->offset;
    walk->restates_wrongly = false;
    if (walk->keeps_sites)
        keep_sites(walk, *chunk);
    if (chunk->kind != TPROF2_EVTS)
        return;
    walk->place = place_of_thread(&walk->threads, chunk->thread);
    walked_thread *thread = walk->threads.states[walk->place];
    bool is_later = true;
    if (thread == NULL) {
        thread = walk->threads.states[walk->place] = allocate(1, sizeof *thread);
        is_later = resume_decoder(&walk->threads, walk->place, &thread->decoder);
        resume_restating(&walk->threads, walk->place, &thread->restating);
    }
    walk->thread = thread;
    walk->restates_wrongly = tprof2_enter_chunk(&thread->decoder, chunk) == TPROF_OK && is_later &&
                             !tprof2_restates(chunk, &thread->restating);
    walk->finding_count += walk->restates_wrongly;
}

/* The restating's depth leaves out zones that OPEN-6 hides. Those lie beyond all that a chunk restates. */
bool walk_event(file_walk *walk, tprof2_event *event)
{
    walked_thread *thread = walk->thread;
    if (thread == NULL)
        return false;
    walk->is_restated = thread->decoder.restated_left > 0;
    walk->event_offset = walk->is_restated ? walk->chunk_offset : thread->decoder.offset;
    if (tprof2_decode(&thread->decoder, event) != TPROF_OK) {
        tprof2_leave_chunk(&walk->file, &thread->decoder);
        walk->last_time = thread->decoder.time > walk->last_time ? thread->decoder.time : walk->last_time;
        if (thread->decoder.depth == 0)
            rest_thread(&walk->threads, walk->place, thread->decoder.time, &thread->restating);
        walk->thread = NULL;
        return false;
    }
    walk->event_end = thread->decoder.offset;
    make_room_to_restate(&thread->restating);
    tprof2_follow(&thread->restating, event);
    return true;
}

/* Nobody sees these events, so only the zones that they leave open matter. */
static void skip_usual_events(walked_thread *thread)
{
    tprof2_open_zone *zones = thread->restating.zones;
    size_t depth = (size_t)thread->restating.depth, room = thread->restating.capacity;
    tprof2_run run = tprof2_begin_run(&thread->decoder);
    for (tprof2_event event; depth < room && tprof2_run_event(&run, &event);) {
        if (event.kind == TPROF2_ZONE_END) {
            depth--;
        } else {
            zones[depth].start = event.time;
            zones[depth++].name.site = event.name.site;
        }
    }
    tprof2_end_run(&thread->decoder, &run);
    thread->restating.depth = depth;
}

void walk_skip_events(file_walk *walk)
{
    for (tprof2_event event; walk_event(walk, &event);)
        skip_usual_events(walk->thread);
}

tprof2_site walk_site(const file_walk *walk, tprof2_name name)
{
    return name.site != 0 ? walk->sites[name.site - 1] : (tprof2_site){.name = name.text};
}

void walk_end(file_walk *walk)
{
    walk->is_unfinished = walk->file.status == TPROF_DONE && !walk->file.is_finished;
    walk->finding_count += walk->is_unfinished;
    for (size_t i = 0; i < walk->threads.count; i++)
        if (walk->threads.states[i] != NULL)
            free(((walked_thread *)walk->threads.states[i])->restating.zones);
    for (size_t i = 0; i < walk->site_count; i++)
        free((void *)walk->sites[i].name.bytes);
    thread_table_free(&walk->threads);
    free(walk->sites);
}
