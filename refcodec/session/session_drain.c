/* Takes what the threads have recorded, while they run, and retires those that are done. */
#include "session_state.h"

#define TPROF_OBSERVE(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)

/* A running recorder at one moment. */
typedef struct recorder_snapshot {
    const uint8_t *buffer;
    size_t used;
    bool is_holding;
    tprof_request held;
} recorder_snapshot;

/* If the thread has moved on meanwhile, the copy of its request may be torn; but then the request is
 * among the used bytes. Under state_lock, so that the buffer stays. */
static void take_snapshot(const tprof_recorder *recorder, recorder_snapshot *snapshot)
{
    size_t held_at = TPROF_OBSERVE(recorder->held_at);
    snapshot->held.counter = TPROF_OBSERVE(recorder->held.counter);
    snapshot->held.what = TPROF_OBSERVE(recorder->held.what);
    for (size_t i = 0; i < sizeof recorder->held.name / sizeof *recorder->held.name; i++)
        snapshot->held.name[i] = TPROF_OBSERVE(recorder->held.name[i]);
    snapshot->buffer = recorder->buffer;
    snapshot->used = TPROF_OBSERVE(recorder->used);
    snapshot->is_holding = snapshot->used == held_at;
}

/* Saves events whose last time and depth can be learnt only by reading them. */
static void save_and_follow(tprof_track *track, const uint8_t *at, size_t size)
{
    uint64_t *time = &tprof_internal_session.saved_times[track->index];
    tprof_internal_save_events(track->index, at, size);
    track->saved_size += size;
    for (tprof_event event; tprof_read_event(at, size, *time, &event) == TPROF_OK; size -= event.size) {
        at += event.size;
        *time = event.time;
        track->saved_depth += event.id == TPROF_ZONE_START;
        track->saved_depth -= event.id == TPROF_ZONE_END;
    }
}

/* The held request becomes the very bytes that its thread will write, so those count as saved. */
static void save_snapshot(tprof_track *track, const recorder_snapshot *snapshot)
{
    if (snapshot->used > track->saved_size)
        save_and_follow(track, snapshot->buffer + track->saved_size, snapshot->used - track->saved_size);
    if (!snapshot->is_holding || snapshot->used != track->saved_size)
        return;
    tprof_session_state *session = &tprof_internal_session;
    uint8_t events[TPROF_REQUEST_ROOM];
    uint64_t time = session->saved_times[track->index], checkpoints = 0;
    uint8_t *end =
        tprof_internal_write_request(events, &snapshot->held, &session->scale, &time, &checkpoints);
    save_and_follow(track, events, (size_t)(end - events));
}

static void save_oldest_block(tprof_session_state *session, tprof_track *track)
{
    size_t place = track->drained_count % TPROF_BLOCKS;
    const tprof_full_block *block = &track->full[place];
    if (block->size > track->saved_size)
        tprof_internal_save_events(track->index,
                                   track->blocks + place * track->block_size + track->saved_size,
                                   block->size - track->saved_size);
    session->saved_times[track->index] = block->end_time;
    track->saved_depth = block->end_depth;
    track->saved_size = 0;
}

/* Called and left under state_lock. After TPROF_BLOCKS blocks, whatever remains is newer than the call. */
static void save_track(tprof_session_state *session, tprof_track *track, bool wants_all)
{
    for (int i = 0; i < TPROF_BLOCKS && track->drained_count != track->handed_count; i++) {
        pthread_mutex_unlock(&session->state_lock);
        save_oldest_block(session, track);
        pthread_mutex_lock(&session->state_lock);
        track->drained_count++;
    }
    if (!wants_all || track->drained_count != track->handed_count)
        return;
    recorder_snapshot snapshot;
    take_snapshot(&track->recorder, &snapshot);
    pthread_mutex_unlock(&session->state_lock);
    save_snapshot(track, &snapshot);
    pthread_mutex_lock(&session->state_lock);
}

static void count_drops(tprof_session_state *session, tprof_track *track, unsigned index)
{
    uint64_t count = TPROF_OBSERVE(track->recorder.dropped_events) - track->counted_drops;
    track->counted_drops += count;
    session->tally.dropped_events += count;
    if (index == TPROF_NO_INDEX)
        session->tally.unreported_drops += count;
    else
        tprof_internal_save_drops(index, count);
}

static void end_open_zones(tprof_track *track)
{
    while (track->saved_depth > 0) {
        uint8_t events[TPROF_CHECKPOINT_SIZE + 1024 + TPROF_WRITE_SLACK];
        uint64_t now = tprof_internal_session_time(tprof_internal_session.saved_times[track->index]);
        uint8_t *at = tprof_write_checkpoint(events, now);
        for (size_t i = 0; i < track->saved_depth && i < 1024; i++)
            at = tprof_write_head(at, TPROF_ZONE_END, 0);
        save_and_follow(track, events, (size_t)(at - events));
    }
}

/* Under state_lock. New tracks may have been listed in front of `*link` since it was found. */
static void retire_track(tprof_session_state *session, tprof_track **link, tprof_track *track)
{
    while (*link != track)
        link = &(*link)->next;
    *link = track->next;
    track->is_in_session = false;
    if (!track->has_exited)
        return;
    if (track->index != TPROF_NO_INDEX) {
        session->exited_count--;
        session->free_indices[(session->claim_count + session->free_count++) % TPROF_MAX_THREADS] =
            (uint16_t)track->index;
    }
    tprof_internal_free_track(track);
}

void tprof_internal_drain(tprof_drain_kind kind)
{
    tprof_session_state *session = &tprof_internal_session;
    pthread_mutex_lock(&session->state_lock);
    tprof_track **link = &session->tracks;
    for (tprof_track *track = *link, *next; track; track = next) {
        next = track->next;
        bool is_done = track->has_exited || kind == TPROF_DRAIN_LAST;
        bool wants_all = is_done || kind == TPROF_DRAIN_ALL;
        unsigned index = track->index;
        if (index != TPROF_NO_INDEX)
            save_track(session, track, wants_all);
        if (wants_all) {
            pthread_mutex_unlock(&session->state_lock);
            count_drops(session, track, index);
            if (is_done)
                end_open_zones(track);
            pthread_mutex_lock(&session->state_lock);
        }
        if (is_done)
            retire_track(session, link, track);
        else
            link = &track->next;
    }
    pthread_mutex_unlock(&session->state_lock);
    tprof_internal_save_drops(0, session->tally.unreported_drops);
    session->tally.unreported_drops = 0;
}
