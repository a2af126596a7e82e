#include "walk.h"

#include "restating.h"
#include "tools/base/message.h"

#include <tprof/reader2.h>

#include <stdlib.h>

typedef struct walked_site {
    uint32_t name, file; /* in `texts` */
    uint64_t line;
} walked_site;

typedef struct walked_thread {
    tprof2_decoder decoder;
    tprof2_restating restating;
} walked_thread;

tprof_status read_next_chunk(input *in, tprof2_file *file, tprof2_chunk *chunk)
{
    for (;; input_more(in)) {
        tprof_piece piece = in->has_ended ? TPROF_LAST_PIECE : TPROF_MORE_FOLLOWS;
        uint64_t before = file->offset;
        tprof_status status = tprof2_next_chunk(file, in->bytes, in->size, piece, chunk);
        input_skip(in, (size_t)(file->offset - before));
        if (status != TPROF_NEED_INPUT)
            return status;
    }
}

int report_version2_end(const char *name, const tprof2_file *file)
{
    if (file->status == TPROF_OK || file->status == TPROF_DONE)
        return EXIT_FINE;
    report_broken_rule(name, file->offset, tprof2_describe_status(file->status));
    return EXIT_AT_FAULT;
}

static tprof2_text text_numbered(const file_walk *walk, uint32_t number)
{
    name_text text = name_of(&walk->texts, number);
    return (tprof2_text){text.bytes, text.size};
}

tprof2_site walk_site(const file_walk *walk, tprof2_name name)
{
    if (name.site == 0)
        return (tprof2_site){.name = name.text};
    const walked_site *site = &walk->sites[name.site - 1];
    return (tprof2_site){text_numbered(walk, site->name), text_numbered(walk, site->file), site->line};
}

static void keep_sites(file_walk *walk, tprof2_chunk chunk)
{
    RESERVE(walk->sites, walk->site_capacity, walk->file.site_count);
    size_t count = chunk.first_site - 1;
    for (tprof2_site site; tprof2_next_site(&chunk, &site);)
        walk->sites[count++] = (walked_site){
            name_id_unpadded(&walk->texts, site.name.bytes, (uint32_t)site.name.size),
            name_id_unpadded(&walk->texts, site.file.bytes, (uint32_t)site.file.size), site.line};
}

static void find(file_walk *walk, uint64_t offset, tprof2_finding finding)
{
    walk->finding_count++;
    if (walk->on_finding != NULL)
        walk->on_finding(walk, offset, tprof2_describe_finding(finding));
}

/* Nobody sees these events, so only the zones that they leave open matter. */
static void pass_usual_events(walked_thread *thread)
{
    tprof2_open_zone *zones = thread->restating.zones;
    size_t depth = thread->restating.depth, room = thread->restating.capacity;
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

static void walk_events(file_walk *walk, const tprof2_chunk *chunk)
{
    size_t index = name_id_unpadded(&walk->thread_numbers, &chunk->thread, sizeof chunk->thread);
    bool is_later = index < walk->thread_count;
    EXTEND(walk->threads, walk->thread_count, walk->thread_capacity, index + 1);
    walked_thread *thread = &walk->threads[index];
    walk->thread = chunk->thread;
    if (tprof2_enter_chunk(&thread->decoder, chunk) == TPROF_OK && is_later &&
        !tprof2_restates(chunk, &thread->restating))
        find(walk, chunk->offset, TPROF2_WRONG_RESTATING);
    for (tprof2_event event;;) {
        if (walk->on_event == NULL)
            pass_usual_events(thread);
        walk->event_offset = thread->decoder.offset;
        walk->is_restated = thread->decoder.restated_left > 0;
        if (tprof2_decode(&thread->decoder, &event) != TPROF_OK)
            break;
        make_room_to_restate(&thread->restating);
        tprof2_follow(&thread->restating, &event);
        if (walk->on_event != NULL)
            walk->on_event(walk, &event);
    }
    tprof2_leave_chunk(&walk->file, &thread->decoder);
}

void walk_file(file_walk *walk)
{
    tprof2_file_init(&walk->file, tprof2_fast_checksum);
    for (tprof2_chunk chunk; read_next_chunk(walk->in, &walk->file, &chunk) == TPROF_OK;) {
        if (chunk.kind == TPROF2_SITE && walk->on_event != NULL)
            keep_sites(walk, chunk);
        if (walk->on_chunk != NULL)
            walk->on_chunk(walk, &chunk);
        if (chunk.kind == TPROF2_EVTS)
            walk_events(walk, &chunk);
        if (walk->after_chunk != NULL)
            walk->after_chunk(walk);
    }
    if (walk->file.status == TPROF_DONE && !walk->file.is_finished)
        find(walk, walk->file.offset, TPROF2_UNFINISHED);
    for (size_t i = 0; i < walk->thread_count; i++)
        free(walk->threads[i].restating.zones);
    free(walk->threads);
    free(walk->sites);
    name_table_free(&walk->thread_numbers);
    name_table_free(&walk->texts);
}
