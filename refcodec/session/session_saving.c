/* Where drained events go: the output or the flight recorder. Accounts for all that is lost. */
#include "session_state.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

uint8_t *tprof_internal_write_total(uint8_t *at, const char *variable, uint64_t *amount)
{
    const uint8_t *last_start = at + TPROF_TOTAL_ROOM - TPROF_MAX_REQUEST_SIZE;
    at = tprof_write_head(at, TPROF_ZONE_START, 0);
    at = tprof_write_name(at, (const uint8_t *)TPROF_META_ZONE, strlen(TPROF_META_ZONE));
    while (*amount > 0 && at < last_start) {
        uint32_t part = *amount < UINT32_MAX ? (uint32_t)*amount : UINT32_MAX;
        at = tprof_write_value(tprof_write_head(at, TPROF_VARIABLE, 0), TPROF_UINT, part);
        at = tprof_write_name(at, (const uint8_t *)variable, strlen(variable));
        *amount -= part;
    }
    return tprof_write_head(at, TPROF_ZONE_END, 0);
}

static uint64_t count_chunk_events(const tprof_outgoing_chunk *chunk)
{
    uint64_t count = 0;
    tprof_event event = {.time = chunk->time};
    for (size_t at = 0;
         tprof_read_event(chunk->events + at, chunk->size - at, event.time, &event) == TPROF_OK;
         at += event.size)
        count += event.id != TPROF_CHECKPOINT;
    return count;
}

/* The first failure ends the writing: to go on after a hole would mismatch the zones. */
void tprof_internal_save_events(unsigned index, const uint8_t *events, size_t size)
{
    tprof_session_state *session = &tprof_internal_session;
    tprof_outgoing_chunk chunk = tprof_internal_make_chunk(index, session->saved_times[index], events, size);
    if (session->flight) {
        /* What the threads record before the dump must not push the slow frame out. */
        bool may_forget = !session->tally.has_slow_frame;
        session->tally.has_slow_frame |= tprof_internal_keep_chunk(session->flight, &chunk, may_forget);
        return;
    }
    if (!session->tally.error &&
        (session->tally.error = tprof_internal_write_chunk(&session->output, &chunk)) != 0) {
        session->tally.failed_index = index;
        session->tally.failed_time = chunk.time;
        tprof_internal_warn("cannot write to %s: %s; the recording ends here", session->path,
                            strerror(session->tally.error));
    }
    if (session->tally.error)
        session->tally.unwritten_events += count_chunk_events(&chunk);
}

void tprof_internal_save_drops(unsigned index, uint64_t count)
{
    tprof_session_state *session = &tprof_internal_session;
    while (count > 0 && (session->flight || !session->tally.error)) {
        uint8_t events[TPROF_TOTAL_ROOM];
        uint8_t *end = tprof_internal_write_total(events, TPROF_DROPPED_EVENTS_VARIABLE, &count);
        tprof_internal_save_events(index, events, (size_t)(end - events));
    }
}

/* Brings each thread with open zones up to `now`, so that a zone that hangs shows its length. */
static int extend_open_zones(tprof_session_state *session, tprof_output *output, uint64_t now)
{
    pthread_mutex_lock(&session->state_lock);
    const tprof_track *track = session->tracks;
    pthread_mutex_unlock(&session->state_lock);
    int error = 0;
    for (; track && !error; track = track->next) {
        if (track->saved_depth == 0 || session->saved_times[track->index] >= now)
            continue;
        tprof_outgoing_chunk chunk = tprof_internal_make_chunk(track->index, now, NULL, 0);
        error = tprof_internal_write_chunk(output, &chunk);
    }
    return error;
}

static int write_dump(tprof_session_state *session, const char *path, uint64_t now)
{
    tprof_output output;
    int error = tprof_internal_open_output(&output, path);
    if (error)
        return error;
    error = tprof_internal_dump_flight(session->flight, &output);
    if (!error)
        error = extend_open_zones(session, &output, now);
    int close_error = tprof_internal_close_output(&output);
    return error ? error : close_error;
}

int tprof_internal_dump(const char *path)
{
    tprof_session_state *session = &tprof_internal_session;
    char numbered[TPROF_MAX_PATH];
    if (!path && ++session->tally.dump_count > 1 &&
        !tprof_internal_number_path(numbered, session->path, session->tally.dump_count))
        return ENAMETOOLONG;
    if (!path)
        path = session->tally.dump_count > 1 ? numbered : session->path;
    uint64_t now = tprof_internal_session_time(0);
    tprof_internal_drain(TPROF_DRAIN_ALL);
    session->tally.has_dumped = true;
    int error = write_dump(session, path, now);
    if (error) {
        tprof_internal_warn("cannot dump to %s: %s", path, strerror(error));
        session->tally.error = session->tally.error ? session->tally.error : error;
    }
    return error;
}

static void dump_if_slow(tprof_session_state *session)
{
    if (!session->tally.has_slow_frame)
        return;
    if (session->tally.slow_dump_count < session->options.max_dumps)
        tprof_internal_dump(NULL);
    else if (session->tally.slow_dump_count == session->options.max_dumps)
        tprof_internal_warn("%u slow frames have been dumped; later ones are not",
                            session->tally.slow_dump_count);
    session->tally.slow_dump_count += session->tally.slow_dump_count <= session->options.max_dumps;
    session->tally.has_slow_frame = false; /* any that came meanwhile is in this dump */
}

void tprof_internal_drain_and_dump_if_slow(tprof_drain_kind kind)
{
    if (!tprof_internal_session.is_running)
        return;
    tprof_internal_drain(kind);
    dump_if_slow(&tprof_internal_session);
}

/* A few bytes often fit where a block did not. */
static void try_to_note_unwritten_events(tprof_session_state *session)
{
    uint8_t events[TPROF_TOTAL_ROOM];
    uint64_t count = session->tally.unwritten_events;
    uint8_t *end = tprof_internal_write_total(events, TPROF_DROPPED_EVENTS_VARIABLE, &count);
    tprof_outgoing_chunk chunk = tprof_internal_make_chunk(
        session->tally.failed_index, session->tally.failed_time, events, (size_t)(end - events));
    tprof_internal_write_chunk(&session->output, &chunk);
}

/* A run never leaves nothing in silence: an older run's file would pass for its own. */
static void finish_flight_without_dumps(const tprof_session_state *session)
{
    if (session->options.slow_frame_ns == 0)
        tprof_internal_dump(NULL);
    else
        tprof_internal_warn("no zone named \"%s\" took over %g ms, so nothing was written to %s",
                            session->frame_name, (double)session->options.slow_frame_ns / 1e6, session->path);
}

tprof_session_result tprof_internal_finish_output(void)
{
    tprof_session_state *session = &tprof_internal_session;
    if (session->flight) {
        dump_if_slow(session);
        if (!session->tally.has_dumped)
            finish_flight_without_dumps(session);
        tprof_internal_free_flight(session->flight);
        session->flight = NULL;
    } else {
        if (session->tally.unwritten_events > 0 && session->output.is_file)
            try_to_note_unwritten_events(session);
        int error = tprof_internal_close_output(&session->output);
        if (error && !session->tally.error)
            tprof_internal_warn("cannot close %s: %s", session->path, strerror(session->tally.error = error));
    }
    if (session->tally.unwritten_events > 0)
        tprof_internal_warn("%" PRIu64 " events could not be written", session->tally.unwritten_events);
    if (session->tally.dropped_events > 0)
        tprof_internal_warn("%" PRIu64 " events were dropped: %s", session->tally.dropped_events,
                            session->options.drops_when_behind
                                ? "the output was too slow, or threads were too many"
                                : "over 1024 threads recorded at once, or memory ran out");
    return (tprof_session_result){session->tally.error,
                                  session->tally.dropped_events + session->tally.unwritten_events};
}
