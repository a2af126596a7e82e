/* From chunks to a file. The store sends them through a sink, which makes a capture of either version, to an
 * output. A flight recorder's store keeps them in a window, and has a sink only while it dumps. */
#ifndef TPROF_STORE_H
#define TPROF_STORE_H

#include "output.h"
#include "sites.h"

#include <tprof/encoder2.h>
#include <tprof/framing.h>
#include <tprof/reader2.h>

TPROF_BEGIN_HIDDEN

/* despiker.c: turns a session's chunks into version 1's multi-thread framing. */

/* One of the framing's thread indices. */
typedef struct tprof_lane {
    uint32_t thread; /* that has it now */
    tprof2_decoder decoder;
    tprof_encoder encoder;
} tprof_lane;

typedef struct tprof_despiker {
    uint64_t dropped_events; /* of threads that found no index */
    uint64_t narrowings;
    unsigned lane_count; /* 0 at the start of a capture */
    tprof_lane lanes[TPROF_MAX_THREADS];
} tprof_despiker;

/* Stages what one EVTS chunk becomes. */
void tprof_to_despiker(tprof_despiker *despiker, const tprof_sites *sites, tprof2_text events,
                       tprof_output *output);

/* sink.c: one capture at a time, of either version, on its way to an output, which keeps any error. */

typedef struct tprof_sink {
    /* Set these three first. */
    const tprof_sites *sites;
    tprof2_header header;
    bool is_despiker;

    tprof_output *output;
    uint32_t sites_written;
    uint64_t chunk_count;
    tprof_despiker despiker;
} tprof_sink;

void tprof_begin_capture(tprof_sink *sink, tprof_output *output);

/* Takes whole EVTS chunks. */
void tprof_write_to_sink(tprof_sink *sink, tprof2_text chunks);

/* Shows that the capture is whole. */
void tprof_end_capture(tprof_sink *sink);

/* window.c: the newest chunks that fit. Each restates what is open, so it only discards. */

/* Zero all but its memory, which holds any one chunk. */
typedef struct tprof_window {
    uint8_t *bytes;
    size_t capacity;
    tprof2_text older, newer; /* the chunks, in order; the newer begin at `bytes` */
} tprof_window;

void tprof_keep_in_window(tprof_window *window, tprof2_text chunks);

/* store.c. It tells of each failure on standard error. Those that return an int give 0 or an errno value. */

/* Chunks gather until they have this many bytes, or the round ends. */
#define TPROF_BATCH_SIZE ((size_t)256 << 10)

/* Zeroed memory, with the destination and the sink set, is one that can be opened. */
typedef struct tprof_store {
    tprof_destination destination;
    tprof_sink sink;
    int error; /* the first that cost data */
    uint64_t unwritten_events;
    tprof_output output; /* for a flight recorder it is the first dump's file, which stays open and so ours */

    tprof_window window;
    tprof_output later_dump;
    unsigned dump_number; /* 0 until `output` holds a dump */
    bool is_dumping, has_draft;
    uint64_t drafted_size, undrafted_size; /* of chunks, since the draft began */

    size_t batch_size;
    uint64_t batch_events;
    uint8_t batch[TPROF_BATCH_SIZE + TPROF2_AMPLE_BUFFER];
} tprof_store;

/* Not in a signal handler, these two. */
int tprof_open_store(tprof_store *store, size_t window_size);
void tprof_close_store(tprof_store *store);

/* Once the sink has its header. */
void tprof_begin_store(tprof_store *store);

TPROF_INLINE bool tprof_is_flight_store(const tprof_store *store)
{
    return store->window.capacity > 0;
}

/* Where the next chunk is to be made. Add it to the batch's size and events when it is whole. */
uint8_t *tprof_room_for_chunk(tprof_store *store);

/* After a failure it only counts: to go on after a hole would mismatch the zones. */
void tprof_store_batch(tprof_store *store);

/* After a failure, a few bytes often fit where more did not. The batch must use no site. */
void tprof_store_last_words(tprof_store *store);

/* Keeps the window as an unfinished capture in the first dump's file, until a dump or the close. */
void tprof_draft_store(tprof_store *store);

/* A dump has the window, and all that is stored until it ends. It goes to `named`, or if that is NULL to the
 * next of the session's names. */
int tprof_begin_dump(tprof_store *store, const tprof_destination *named);
int tprof_end_dump(tprof_store *store);

TPROF_END_HIDDEN

#endif
