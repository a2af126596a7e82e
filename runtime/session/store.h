/* Where a session's chunks go: to its output, or to the flight recorder's window and from there to dumps. It
 * tells of each failure on standard error. Those that return an int give 0 or an errno value. */
#ifndef TPROF_STORE_H
#define TPROF_STORE_H

#include "sink.h"
#include "window.h"

#include <tprof/session.h>

TPROF_BEGIN_HIDDEN

/* Zeroed memory, with the first four set, is one that can be opened. */
typedef struct tprof_store {
    tprof_destination destination;
    tprof2_header header; /* by the time that it begins */
    const tprof_sites *sites;
    bool is_despiker;

    int error; /* the first that cost data */
    uint64_t unwritten_events, unindexed_events, narrowings;

    bool has_output; /* for a flight recorder it is the first dump's file, which stays open and so ours */
    tprof_output output;
    tprof_sink sink;
    tprof_window window;
    unsigned dump_number; /* 0 until `output` holds a dump */
    bool has_draft;
    uint64_t drafted_size, undrafted_size; /* of chunks, since the draft began */
} tprof_store;

int tprof_open_store(tprof_store *store, size_t window_size);
void tprof_begin_store(tprof_store *store);

TPROF_INLINE bool tprof_is_flight_store(const tprof_store *store)
{
    return store->window.capacity > 0;
}

/* After a failure it only counts: to go on after a hole would mismatch the zones. */
void tprof_store_chunks(tprof_store *store, tprof2_text chunks, uint64_t event_count);
void tprof_fail_store(tprof_store *store, int error);

/* A few bytes often fit where more did not. The chunks must use no site. */
void tprof_store_last_words(tprof_store *store, tprof2_text chunks);

/* Keeps the window as an unfinished capture in the first dump's file, until a dump or the close. */
void tprof_draft_store(tprof_store *store);

/* Writes the window and then `newest` to `path`, or if that is NULL to the next of the session's names. */
int tprof_dump_store(tprof_store *store, const char *path, tprof2_text newest);

void tprof_close_store(tprof_store *store);

TPROF_END_HIDDEN

#endif
