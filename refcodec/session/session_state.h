/* What the parts of the session share.
 *
 * A thread records into one of its blocks and hands it over when it is full. Draining takes the full
 * blocks, and on request the start of the current one, to the output. The writer thread usually does
 * that, but any thread may: one that has run out of blocks does.
 *
 * Whoever drains, starts or stops holds output_lock. state_lock is taken after it, and never across I/O. */
#ifndef TPROF_SESSION_STATE_H
#define TPROF_SESSION_STATE_H

#include "../record/recorder_steps.h"
#include "flight.h"

#include <tprof/session.h>

#include <pthread.h>

#define TPROF_BLOCKS 4
#define TPROF_NO_INDEX TPROF_MAX_THREADS

typedef struct tprof_full_block {
    size_t size;
    uint64_t end_time;
    size_t end_depth;
} tprof_full_block;

/* One thread. It frees this when it exits, unless it is in the session: then draining does. */
typedef struct tprof_track {
    tprof_recorder recorder; /* first, so that make_room can find the track; its buffer is under state_lock */

    /* Under state_lock. */
    bool is_in_session, has_exited;
    unsigned index;
    uint8_t *blocks;
    size_t block_size;
    size_t handed_count, drained_count; /* the current block is handed_count % TPROF_BLOCKS */
    tprof_full_block full[TPROF_BLOCKS];

    /* Under output_lock, once the track is listed. */
    struct tprof_track *next;
    size_t saved_size; /* of the oldest block; it may include the held request */
    size_t saved_depth;
    uint64_t counted_drops;
} tprof_track;

typedef struct tprof_session_tally {
    bool has_slow_frame;
    unsigned dump_count, slow_dump_count;
    bool has_dumped;
    uint64_t dropped_events, unreported_drops; /* the latter are of threads with no index */
    int error;
    uint64_t unwritten_events; /* since the output failed */
    unsigned failed_index;     /* where it did */
    uint64_t failed_time;
} tprof_session_tally;

typedef struct tprof_session_state {
    pthread_mutex_t output_lock, state_lock;
    pthread_cond_t wake_writer;
    unsigned generation; /* atomic; changes whenever tprof_thread would answer differently */

    /* Changed under both locks. */
    bool is_running, is_forked;
    tprof_session_options options; /* with the defaults filled in */
    char path[TPROF_MAX_PATH];     /* absolute, or "-" */
    char frame_name[TPROF_MAX_NAME + 1];
    tprof_time_scale scale;

    /* Under state_lock. */
    tprof_track *tracks;
    bool has_writer, has_work;
    pthread_t writer;
    unsigned exited_count;                    /* tracks whose index draining will free */
    uint64_t claim_count;                     /* of indices, over the whole run */
    uint16_t free_indices[TPROF_MAX_THREADS]; /* a queue, so that the longest unused goes first */
    unsigned free_count;

    /* Under output_lock. */
    uint64_t saved_times[TPROF_MAX_THREADS]; /* of the last event saved under each index */
    tprof_output output;
    tprof_flight *flight;
    tprof_session_tally tally;
} tprof_session_state;

extern tprof_session_state tprof_internal_session;

/* session.c: starts the session that the environment or a fork has left pending. */
void tprof_internal_start_if_pending(void);

/* session_environment.c: answers whether the environment asks, validly, for a session. */
bool tprof_internal_read_environment(tprof_session_options *options);

/* session_threads.c. Between these two, errno is saved and the thread cannot be cancelled. */
typedef struct tprof_caller_state {
    int saved_errno, cancel_state;
} tprof_caller_state;

tprof_caller_state tprof_internal_enter_session(void);
void tprof_internal_leave_session(tprof_caller_state caller);
bool tprof_internal_is_inside_session(void);

void tprof_internal_watch_thread_exits(void);
void tprof_internal_unwatch_thread_exits(void);
void tprof_internal_orphan_own_track(void); /* in the child of a fork */
void tprof_internal_free_track(tprof_track *track);

/* session_blocks.c: the make_room of a track's recorder. */
bool tprof_internal_give_block(tprof_recorder *recorder);

/* session_drain.c, under output_lock. */
typedef enum tprof_drain_kind { TPROF_DRAIN_FULL_BLOCKS, TPROF_DRAIN_ALL, TPROF_DRAIN_LAST } tprof_drain_kind;

void tprof_internal_drain(tprof_drain_kind kind);

/* session_saving.c, under output_lock. */
void tprof_internal_save_events(unsigned index, const uint8_t *events, size_t size);
void tprof_internal_save_drops(unsigned index, uint64_t count);
int tprof_internal_dump(const char *path);
void tprof_internal_drain_and_dump_if_slow(tprof_drain_kind kind); /* if the session is running */
tprof_session_result tprof_internal_finish_output(void);

/* Writes a TPROF_META_ZONE with gap 0, in at most TPROF_TOTAL_ROOM bytes, and lowers `*amount` by what
 * it holds. */
#define TPROF_TOTAL_ROOM 1024
uint8_t *tprof_internal_write_total(uint8_t *at, const char *variable, uint64_t *amount);

/* session_writer.c, under state_lock. */
void tprof_internal_need_writer(bool has_work);

TPROF_INLINE uint64_t tprof_internal_session_time(uint64_t previous)
{
    const tprof_clock *clock = &tprof_internal_session.options.clock;
    return tprof_internal_time_of(&tprof_internal_session.scale, clock->read(clock->context), previous);
}

#endif
