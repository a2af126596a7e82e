/* Whole files of version 2, read and written through the reference codec, with as much memory as they need.
 * The command, the reference adapter and the fuzz harnesses all use this, so it needs only libc and
 * base/memory.c. */
#ifndef TOOLS_FORMATS_V2_FILE_H
#define TOOLS_FORMATS_V2_FILE_H

#include "tools/base/memory.h"

#include <tprof/encoder2.h>

/* A state for each thread. A zeroed one is empty.
 *
 * A file does not say that a thread has ended, and may have millions that have. So a thread with no zone open
 * can rest: its state is freed, and the table keeps only its time and its name, from which it can resume. */
typedef struct thread_table {
    void **states; /* by place; the caller allocates each, and it is NULL before that and during a rest */
    size_t count;

    /* Private. */
    struct known_thread *known;
    size_t capacity, known_capacity;
} thread_table;

/* Places count from 0, in the order that numbers are first asked for. */
size_t place_of_thread(thread_table *table, uint32_t number);
uint32_t number_at(const thread_table *table, size_t place);

/* Frees the state, and the zones of `restating`, which may be NULL. */
void rest_thread(thread_table *table, size_t place, uint64_t time, const tprof2_restating *restating);

/* Each takes a zeroed one, and leaves it so unless the thread has rested. They return the thread's time, and
 * whether it has rested. */
uint64_t resume_restating(const thread_table *table, size_t place, tprof2_restating *restating);
bool resume_decoder(const thread_table *table, size_t place, tprof2_decoder *decoder);

/* Makes each thread new again, but keeps its place. */
void thread_table_restart(thread_table *table);

void thread_table_free(thread_table *table);

/* Makes room for one more zone to start. The caller frees `zones`. */
static inline void make_room_to_restate(tprof2_restating *restating)
{
    if (restating->depth < TPROF2_MAX_RESTATED)
        RESERVE(restating->zones, restating->capacity, (size_t)restating->depth + 1);
}

/* A copy whose texts lie in one allocation. Free its `name.bytes`. */
tprof2_site copy_site(const tprof2_site *site);

/* A walk reads a file as it is stored, from start to end, and finds all that the spec says of it.
 *
 *     file_walk walk = walk_begin(tprof2_fast_checksum);
 *     for (tprof2_chunk chunk; walk_bytes(&walk, bytes, size, &chunk);)
 *         for (tprof2_event event; walk_event(&walk, &event);)
 *             ... chunk.thread, event ...
 *     walk_end(&walk);
 *     ... walk.file.status ...
 *
 * Take all of a chunk's events, or skip them, before the next chunk. */
typedef struct file_walk {
    tprof2_file file;
    uint64_t finding_count;
    uint64_t last_time; /* of any event in the chunks that are done */
    bool keeps_sites;   /* for walk_site; set it before the first chunk */

    bool restates_wrongly; /* the latest chunk has that finding */
    bool is_restated;      /* the latest event */
    uint64_t event_offset; /* of the latest event, or of its chunk if it is restated */
    uint64_t event_end;    /* unless it is restated */
    bool is_unfinished;    /* after walk_end: the file has that finding */

    /* Private. */
    uint64_t chunk_offset;
    thread_table threads;
    struct walked_thread *thread; /* NULL once the chunk has no more events */
    size_t place;                 /* of that thread */
    tprof2_site *sites;
    size_t site_count, site_capacity;
} file_walk;

file_walk walk_begin(tprof2_checksum *checksum);

/* Goes on to the next chunk of a file that is all in memory. False at the end or a fault. */
bool walk_bytes(file_walk *walk, const uint8_t *bytes, size_t size, tprof2_chunk *chunk);

/* The same for a chunk that the caller has read, with `walk->file`. */
void walk_enter(file_walk *walk, const tprof2_chunk *chunk);

/* False at the end of the chunk, at a fault, and in a chunk of another kind. */
bool walk_event(file_walk *walk, tprof2_event *event);

/* Checks the rest of the chunk's events, through the fast loop. */
void walk_skip_events(file_walk *walk);

tprof2_site walk_site(const file_walk *walk, tprof2_name name);

/* Frees all but the result. */
void walk_end(file_walk *walk);

/* A writer keeps each thread's chunk until it is full, and puts sites before their use.
 *
 *     file_writer writer = {.checksum = tprof2_fast_checksum, .save = save, .context = out};
 *     writer_start(&writer, &header);
 *     ... writer_site and writer_event, in any order ...
 *     writer_finish(&writer, true);
 */
typedef struct file_writer {
    tprof2_checksum *checksum;
    void (*save)(void *context, const void *bytes, size_t size);
    void *context;
    bool makes_many_chunks; /* to try a reader: one for each early site, and small ones as a thread begins */

    thread_table threads; /* of encoders */
    uint64_t chunk_count; /* 0 until writer_start */
    uint64_t site_count;

    /* Private. */
    tprof2_site *new_sites; /* not yet written */
    size_t new_site_count, new_site_capacity, new_sites_size;
} file_writer;

/* False if the process's name is longer than TPROF2_MAX_TEXT. */
bool writer_start(file_writer *writer, const tprof2_header *header);

/* Copies the site and returns its number, or 0 if a text is longer than TPROF2_MAX_TEXT. */
uint64_t writer_site(file_writer *writer, const tprof2_site *site);

/* It lasts until writer_release or writer_finish. */
tprof2_encoder *writer_thread(file_writer *writer, uint32_t number);

/* Returns TPROF_OK, or why the request is bad. */
tprof_status writer_event(file_writer *writer, tprof2_encoder *thread, const tprof2_event *event);

/* Writes the thread's events so far. */
void writer_flush(file_writer *writer, tprof2_encoder *thread);

/* The same, and lets the thread rest if it has no zone open. */
void writer_release(file_writer *writer, tprof2_encoder *thread);

/* Writes the rest and, if `is_whole`, the end chunk. Frees what the writer holds. */
void writer_finish(file_writer *writer, bool is_whole);

#endif
