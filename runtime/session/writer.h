/* One session, as whoever drains it sees it: its threads' rings, and what becomes of their words. The caller
 * lets one thread in at a time. */
#ifndef TPROF_WRITER_H
#define TPROF_WRITER_H

#include "store.h"

TPROF_BEGIN_HIDDEN

/* A thread's part in a session. Each of the two lets go of it in its own time, and the last frees it. */
typedef struct tprof_member {
    tprof_ring ring; /* first, so that the thread's fast path needs no offset */
    atomic_int holders;
    size_t memory_size;
    uint64_t exit_counter;
    atomic_bool has_exited;

    /* The writer's. */
    struct tprof_member *next;
    bool has_all_pages;
    uint64_t noted_behind, noted_nested;
    tprof_track track;
} tprof_member;

typedef struct tprof_writer {
    tprof_session_options options; /* with the defaults filled in */
    char frame_name[TPROF_MAX_NAME + 1], process_name[TPROF_MAX_PATH];
    tprof_member *members;
    tprof_position arrival; /* from before any thread that has yet to be admitted recorded */
    uint64_t dropped_behind, dropped_nested, dropped_for_memory;
    unsigned unasked_dumps;
    bool has_dumped, has_died;
    tprof_store store;
    tprof_track own_track; /* for what no thread can be charged with */
    tprof_encoding encoding;
    tprof_literals literals;
} tprof_writer;

/* The options are valid. Returns 0 or an errno value. */
int tprof_open_writer(tprof_writer **opened, const tprof_session_options *options, tprof_named_by named_by);

/* Any thread may call these two. The first returns NULL if memory runs out. */
tprof_member *tprof_new_member(const tprof_session_options *options, uint64_t key);
void tprof_let_go_of_member(tprof_member *member);

/* What has reached the session since the last round. */
typedef struct tprof_news {
    tprof_member *arrivals; /* newest first */
    uint64_t dropped_nested, dropped_for_memory;
} tprof_news;

/* A round of draining is these two, in order, and then one of the next five. */
void tprof_begin_round(tprof_writer *writer);
void tprof_admit(tprof_writer *writer, tprof_news news);

/* Returns the share of the fullest ring that it took, in percent. */
unsigned tprof_drain(tprof_writer *writer);

/* A flight recorder also writes what it would dump if it stopped now, in case it never does stop. */
void tprof_drain_and_save(tprof_writer *writer);

int tprof_drain_and_dump(tprof_writer *writer, const char *path);
void tprof_drain_at_death(tprof_writer *writer, bool is_certain);

/* Ends all zones, tells what was lost, and frees the writer. The rings must be closed. */
tprof_session_result tprof_finish_writer(tprof_writer *writer, const tprof_member *stopper);

TPROF_END_HIDDEN

#endif
