/* From chunks to a file. The store sends them through a sink, which makes a capture of either version, to an
 * output, which owns the file. A flight recorder's store keeps them in a window until a dump. */
#ifndef TPROF_STORE_H
#define TPROF_STORE_H

#include "track.h"

#include <tprof/decoder2.h>
#include <tprof/framing.h>
#include <tprof/internal/compiler.h>
#include <tprof/reader2.h>
#include <tprof/session.h>

TPROF_BEGIN_HIDDEN

/* One line on standard error. */
#if defined(__GNUC__) && !defined(_WIN32)
__attribute__((format(printf, 1, 2)))
#endif
void tprof_warn(const char *format, ...);

/* run.c: a run is a program and all that it starts, for as long as TPROF_OUTPUT stays the same. Its recorders
 * know one another by TPROF_RUN, which the first of them adds to the environment. */

typedef struct tprof_run_mark {
    uint64_t start_ns; /* on the wall clock, which also names the run */
    uint64_t setting;  /* a hash of TPROF_OUTPUT */
    uint64_t stream;   /* the identity that the descriptor it names had, if it names one */
    bool is_stream_taken;
} tprof_run_mark;

/* Notes the time, and joins or begins the run if TPROF_OUTPUT is set. Otherwise that can wait. */
void tprof_load_run(void);

/* Whether a run is this one, or began after this program did and so is no earlier one. */
bool tprof_is_current_run(uint64_t start_ns);

/* Begins a run if there is none. */
tprof_run_mark tprof_current_run(void);

/* Tells later recorders that the pipe or descriptor which TPROF_OUTPUT names has had its capture. */
void tprof_take_run_stream(void);

uint64_t tprof_hash_text(uint64_t hash, const char *text);

/* output.c: owns a recorder's files, by one rule: a new run replaces the named file, and within a run nothing
 * overwrites anything. A later recorder of the run gets a name of its own, PATH.PID, and says so.
 *
 * A lock shows that a file is in use, and a label outside its contents shows which run wrote it. Call these
 * on one thread at a time. Those that return an int give 0 or an errno value. */

typedef enum tprof_named_by { TPROF_BY_PROGRAM, TPROF_BY_ENVIRONMENT, TPROF_BY_PARENT } tprof_named_by;

/* Where a recorder was asked to write. */
typedef struct tprof_destination {
    char path[TPROF_MAX_PATH]; /* absolute unless it names a descriptor, since a program may change folder */
    int descriptor;            /* that it names, or -1 */
    tprof_named_by named_by;
} tprof_destination;

typedef struct tprof_output {
    const tprof_destination *asked;
    char path[TPROF_MAX_PATH]; /* that it got */
    tprof_os_file file;
    uint64_t size;
    bool has_stalled;
} tprof_output;

int tprof_find_destination(tprof_destination *destination, const char *path, tprof_named_by named_by);

/* Whether it is a file by name, as opposed to a pipe, a device or a descriptor. It need not exist yet. */
bool tprof_is_file_destination(const tprof_destination *destination);

/* The destination must outlast the output. */
int tprof_claim_output(tprof_output *output, const tprof_destination *destination);

bool tprof_is_own_file(const tprof_output *output);

/* If it got the name that was asked for, removes the files that earlier runs named after that. */
void tprof_remove_stale_siblings(const tprof_output *output);

/* Says so if FIRST.2 is there, and would pass for this run's. */
void tprof_warn_of_foreign_dump(const tprof_output *first);

/* Claims the first free name of the form FIRST.N after `*number`, which it advances. */
int tprof_claim_next_output(tprof_output *output, const tprof_output *first, unsigned *number);

/* After a failure, a file is cut back to where this write began. */
int tprof_write_output(tprof_output *output, const void *bytes, size_t size);

bool tprof_is_output_at(const tprof_output *output, const char *path);

/* Returns false if it cannot, as when the file has been removed or renamed. */
bool tprof_empty_output(tprof_output *output);

int tprof_close_output(tprof_output *output);

/* Closes one that is not ours to label, as in the child of a fork. */
void tprof_abandon_output(const tprof_output *output);

/* despiker.c: turns a session's chunks into version 1's multi-thread framing. Zeroed memory is one that has
 * written none. */

/* One of the framing's thread indices. */
typedef struct tprof_lane {
    uint32_t thread; /* that has it now */
    tprof2_decoder decoder;
    tprof_encoder encoder;
} tprof_lane;

typedef struct tprof_despiker {
    uint64_t dropped_events; /* of threads that found no index */
    uint64_t narrowings;
    unsigned lane_count;
    tprof_lane lanes[TPROF_MAX_THREADS];
} tprof_despiker;

/* Appends what one EVTS chunk becomes. Returns false if memory runs out. */
bool tprof_to_despiker(tprof_despiker *despiker, const tprof_sites *sites, const uint8_t *bytes, size_t size,
                       tprof_buffer *out);

/* sink.c: one capture, of either version, on its way to an output. Those that return an int give 0 or an
 * errno value. */

typedef struct tprof_sink {
    tprof_output *output;
    const tprof_sites *sites;
    tprof_despiker *despiker; /* NULL for version 2 */
    uint32_t sites_written;
    uint64_t chunk_count;
    tprof_buffer staged;
} tprof_sink;

/* Free it even if this fails. */
int tprof_begin_sink(tprof_sink *sink, tprof_output *output, const tprof_sites *sites,
                     const tprof2_header *header, bool is_despiker);

/* Takes whole EVTS chunks. */
int tprof_write_to_sink(tprof_sink *sink, tprof2_text chunks);

/* Shows that the capture is whole. */
int tprof_end_sink(tprof_sink *sink);

void tprof_free_sink(tprof_sink *sink);

/* window.c: the flight recorder's window: the newest chunks that fit. Each restates what is open, so it only
 * discards. */

/* Zero all but its memory, which holds any one chunk. */
typedef struct tprof_window {
    uint8_t *bytes;
    size_t capacity;
    tprof2_text older, newer; /* the chunks, in order; the newer begin at `bytes` */
} tprof_window;

void tprof_keep_in_window(tprof_window *window, tprof2_text chunks);

/* store.c: where a session's chunks go: to its output, or to the flight recorder's window and from there to
 * dumps. It tells of each failure on standard error. Those that return an int give 0 or an errno value. */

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
