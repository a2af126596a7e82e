/* One session, as whoever drains it sees it: its threads' rings, and what becomes of their words. The caller
 * lets one thread in at a time. A signal handler may drain, as the writer has all its memory from the start.
 */
#ifndef TPROF_WRITER_H
#define TPROF_WRITER_H

#include "track.h"

#include <tprof/session.h>

TPROF_BEGIN_HIDDEN

/* A thread's part in a session. Each of the two lets go of it in its own time, and the last frees it. */
typedef struct tprof_member {
    tprof_ring ring;
    struct tprof_member *former; /* the thread's in an earlier session: see tprof_thread_state */
    atomic_int holders;
    uintptr_t thread;
    void *spare_stack;
    uint64_t exit_counter;
    atomic_bool has_exited;

    /* The writer's. */
    struct tprof_member *next;
    bool has_all_pages;
    tprof_track track;
} tprof_member;

typedef struct tprof_writer {
    tprof_session_options options; /* with the defaults filled in */
    char frame_name[TPROF_MAX_NAME + 1], process_name[TPROF_MAX_PATH];
    tprof_member *members, *retired;
    tprof_position arrival; /* from before any thread that has yet to be admitted recorded */
    uint64_t dropped_behind, dropped_nested, dropped_for_memory;
    unsigned uncertain_dumps[TPROF_CAUSES_OF_DEATH];
    bool was_asked_to_dump, has_died;
    tprof_track own_track; /* for what no thread can be charged with */
    tprof_encoding encoding;
    tprof_literals literals;
} tprof_writer;

/* What has reached the session since the last round. */
typedef struct tprof_news {
    tprof_member *arrivals; /* newest first */
    uint64_t dropped_nested, dropped_for_memory;
} tprof_news;

/* A round of draining refreshes the timeline, gathers the news, and calls this. Then it calls one of the next
 * four, or tprof_finish_writer. */
void tprof_admit(tprof_writer *writer, tprof_news news);

/* Returns the share of the fullest ring that it took, in percent. */
unsigned tprof_drain(tprof_writer *writer);

/* A flight recorder also writes what it would dump if it stopped now, in case it never does stop. */
void tprof_drain_and_save(tprof_writer *writer);

int tprof_drain_and_dump(tprof_writer *writer, const tprof_destination *named);

/* Returns whether it dumped. */
bool tprof_drain_at_death(tprof_writer *writer, tprof_death death);

/* The rest is not for a signal handler. */

/* The options are valid, and their path is not used. Returns 0 or an errno value. */
int tprof_open_writer(tprof_writer **opened, const tprof_session_options *options,
                      const tprof_destination *destination);

/* Any thread may call these two. The first makes the calling thread's, or returns NULL if memory runs out. */
tprof_member *tprof_new_member(const tprof_session_options *options, uint64_t key);
void tprof_let_go_of_member(tprof_member *member);

/* Frees the members that have ended, and gives a busy ring all its pages, or its thread would stop at each.
 */
void tprof_tend_memory(tprof_writer *writer);

/* Ends all zones, tells what was lost, and frees the writer. The rings must be closed. */
tprof_session_result tprof_finish_writer(tprof_writer *writer);

TPROF_END_HIDDEN

#endif
