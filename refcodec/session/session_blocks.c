/* What a thread does when its recorder has no room: it gets its first block, or trades a full one. */
#include "../platform/system_clock.h"
#include "session_state.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void enter_current_block(tprof_track *track)
{
    uint8_t *block = track->blocks + track->handed_count % TPROF_BLOCKS * track->block_size;
    tprof_internal_switch_buffer(&track->recorder, block, track->block_size);
}

/* Brings an empty block to the present. Answers where to write on, with gap 0. */
static uint8_t *open_with_checkpoint(tprof_recorder *recorder, uint64_t previous_time)
{
    recorder->time = tprof_internal_session_time(previous_time);
    return tprof_write_checkpoint(recorder->buffer, recorder->time);
}

/* A reused index gets a name, or its new thread would go by the old one's. */
static uint8_t *write_default_name(uint8_t *at, uint64_t number)
{
    char name[64];
    int size = snprintf(name, sizeof name, TPROF_THREAD_NAME_PREFIX "thread %" PRIu64, number);
    at = tprof_write_name(tprof_write_head(at, TPROF_ZONE_START, 0), (const uint8_t *)name, (size_t)size);
    return tprof_write_head(at, TPROF_ZONE_END, 0);
}

static void claim_index(tprof_session_state *session, tprof_track *track)
{
    track->blocks = malloc(TPROF_BLOCKS * track->block_size);
    if (!track->blocks)
        return;
    uint64_t number = session->claim_count++;
    track->index = session->free_indices[number % TPROF_MAX_THREADS];
    session->free_count--;
    enter_current_block(track);
    uint8_t *at = open_with_checkpoint(&track->recorder, session->saved_times[track->index]);
    if (number >= TPROF_MAX_THREADS)
        at = write_default_name(at, number);
    track->recorder.used = (size_t)(at - track->recorder.buffer);
}

static void hand_over_block(tprof_track *track, uint64_t waited_ns)
{
    tprof_recorder *recorder = &track->recorder;
    track->full[track->handed_count++ % TPROF_BLOCKS] =
        (tprof_full_block){recorder->used, recorder->time, recorder->depth};
    enter_current_block(track);
    if (waited_ns == 0)
        return;
    uint8_t *at = tprof_internal_write_total(open_with_checkpoint(recorder, recorder->time),
                                             TPROF_WAIT_VARIABLE, &waited_ns);
    recorder->used = (size_t)(at - recorder->buffer);
}

/* Answers false if only draining can help. */
static bool try_to_give_block(tprof_session_state *session, tprof_track *track, uint64_t waited_ns)
{
    if (!track->is_in_session) { /* it has stopped, and nobody will read these */
        tprof_internal_switch_buffer(&track->recorder, track->blocks, track->block_size);
        return true;
    }
    if (track->index == TPROF_NO_INDEX) {
        if (session->free_count == 0 && session->exited_count > 0)
            return false;
        if (session->free_count > 0)
            claim_index(session, track);
        tprof_internal_need_writer(false);
        return true;
    }
    if (track->recorder.used == 0)
        return true; /* all its room is kept back for ends */
    if (track->handed_count - track->drained_count == TPROF_BLOCKS - 1)
        return false;
    hand_over_block(track, waited_ns);
    tprof_internal_need_writer(true);
    return true;
}

/* Answers the time spent off the CPU. */
static uint64_t drain_for_room(tprof_session_state *session)
{
    uint64_t before =
        tprof_internal_read_ns(CLOCK_MONOTONIC) - tprof_internal_read_ns(CLOCK_THREAD_CPUTIME_ID);
    pthread_mutex_lock(&session->output_lock);
    tprof_internal_drain_and_dump_if_slow(TPROF_DRAIN_FULL_BLOCKS);
    pthread_mutex_unlock(&session->output_lock);
    uint64_t waited =
        tprof_internal_read_ns(CLOCK_MONOTONIC) - tprof_internal_read_ns(CLOCK_THREAD_CPUTIME_ID) - before;
    return waited > INT64_MAX ? 0 : waited;
}

bool tprof_internal_give_block(tprof_recorder *recorder)
{
    if (tprof_internal_is_inside_session())
        return false; /* the program has zones in its malloc or its write, and we are the caller */
    tprof_session_state *session = &tprof_internal_session;
    tprof_caller_state caller = tprof_internal_enter_session();
    for (uint64_t waited_ns = 0;; waited_ns += drain_for_room(session)) {
        pthread_mutex_lock(&session->state_lock);
        bool is_done = try_to_give_block(session, (tprof_track *)recorder, waited_ns) ||
                       session->options.drops_when_behind;
        pthread_mutex_unlock(&session->state_lock);
        if (is_done)
            break;
    }
    tprof_internal_leave_session(caller);
    return true;
}
