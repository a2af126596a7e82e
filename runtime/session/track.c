#include "track.h"

#include <tprof/session.h>

void tprof_track_pause(tprof_track *track)
{
    if (track->encoder.used == 0)
        return;
    track->encoding->store.batch_size += tprof2_close_chunk(&track->encoder, tprof2_fast_checksum);
    for (uint64_t level = 1; level <= tprof_track_depth(track) && level <= TPROF2_MAX_RESTATED; level++)
        track->starts[level] = NULL;
}

/* As the payload of its start. */
static size_t size_of_innermost_name(const tprof_track *track)
{
    const tprof2_kept_name *name = &track->zones[tprof_track_depth(track)].name;
    return name->site ? tprof_groups_needed(name->site) : 2 + tprof_groups_needed(name->size) + name->size;
}

void tprof_track_add(tprof_track *track, tprof2_event event)
{
    tprof_encoding *encoding = track->encoding;
    tprof2_encoder *encoder = &track->encoder;
    if (!encoder->buffer) /* a thread is numbered by its first event */
        tprof2_encoder_init(encoder, encoding->thread_count++, NULL, TPROF2_AMPLE_BUFFER, track->zones + 1,
                            TPROF2_MAX_RESTATED);
    event.time = event.time > encoder->time ? event.time : encoder->time;
    size_t offset = encoder->used;
    if (offset == 0 || tprof2_encode(encoder, &event) == TPROF_FULL) {
        tprof_track_pause(track);
        encoder->buffer = tprof_room_for_chunk(&encoding->store);
        tprof2_encode(encoder, &event);
        offset = 0;
    }
    if (event.kind == TPROF2_ZONE_START &&
        tprof_track_depth(track) <= TPROF2_MAX_RESTATED) /* a first has no gap */
        track->starts[tprof_track_depth(track)] =
            encoder->buffer + (offset > 0 ? offset : encoder->used - size_of_innermost_name(track) - 1);
    encoding->store.batch_events += event.kind < TPROF2_WAIT;
    track->events += event.kind < TPROF2_WAIT;
    track->variables += event.kind == TPROF2_VALUE;
    track->instants +=
        event.kind > TPROF2_ZONE_START && event.kind < TPROF2_WAIT && event.kind != TPROF2_VALUE;
}

void tprof_track_note_loss(tprof_track *track, uint64_t time, uint64_t reason, uint64_t count)
{
    if (count == 0)
        return;
    tprof_track_add(track,
                    (tprof2_event){.time = time, .kind = TPROF2_DROPPED, .reason = reason, .number = count});
    track->encoding->stray_ends += reason == TPROF2_STRAY_ENDS ? count : 0;
    track->encoding->zones_left_open += reason == TPROF2_ZONES_LEFT_OPEN ? count : 0;
    track->dropped[reason] += count;
}

void tprof_track_mark_dump(tprof_track *track, uint64_t time, const char *cause)
{
    char text[80];
    TPROF_JOIN_INTO(text, TPROF_DUMP_MARK, cause);
    tprof_track_add(track, (tprof2_event){.time = time,
                                          .kind = TPROF2_MARK,
                                          .name.text = {(const uint8_t *)text, strlen(text)}});
}

/* The start becomes a Heartbeat, which keeps its gap and has no payload. */
bool tprof_track_withdraw_zone(tprof_track *track)
{
    tprof2_encoder *encoder = &track->encoder;
    uint8_t *start = track->starts[tprof_track_depth(track)];
    if (!start)
        return false;
    unsigned gap_groups = *start >> TPROF_ID_BITS;
    size_t payload_size = size_of_innermost_name(track);
    uint8_t *payload = start + 1 + gap_groups;
    *start = (uint8_t)(gap_groups << TPROF_ID_BITS | TPROF2_HEARTBEAT);
    encoder->used -= payload_size;
    memmove(payload, payload + payload_size, (size_t)(encoder->buffer + encoder->used - payload));
    encoder->restating.depth--;
    track->events--;
    return true;
}

tprof_counts tprof_track_counts(const tprof_track *track)
{
    uint64_t depth = tprof_track_depth(track),
             starts = (track->events - track->variables + track->instants + depth) / 2;
    return (tprof_counts){.zone_starts = starts,
                          .zone_ends = starts - depth,
                          .infos = starts + track->variables,
                          .variables = track->variables,
                          .dropped_events = track->dropped[TPROF2_LOST_EVENTS],
                          .stray_ends = track->dropped[TPROF2_STRAY_ENDS],
                          .zones_left_open = track->dropped[TPROF2_ZONES_LEFT_OPEN]};
}

/* ---- Slow frames ---- */

/* The dump begins at once, so that what follows cannot push the frame out of the window. */
static void judge_frame(tprof_track *track, uint64_t start, uint64_t end)
{
    tprof_encoding *encoding = track->encoding;
    if (end < start || end - start <= encoding->slow_frame_ns)
        return;
    if (!encoding->store.is_dumping && encoding->slow_dumps++ < encoding->max_dumps)
        tprof_begin_dump(&encoding->store, NULL);
    else if (!encoding->store.is_dumping && encoding->slow_dumps - 1 == encoding->max_dumps)
        TPROF_WARN(tprof_decimal(encoding->max_dumps).text,
                   " slow frames have been dumped; later ones are not");
    char length[48];
    TPROF_JOIN_INTO(length, "a frame of ", tprof_milliseconds(end - start).text, " ms");
    if (encoding->store.is_dumping)
        tprof_track_mark_dump(track, end, length);
}

/* As in the commands, the default name may be in any case. */
static bool is_named_as_frame(const tprof_track *track, uint64_t level)
{
    const char *wanted = track->encoding->frame_name;
    tprof2_text name = tprof_text_of_name(&track->encoding->sites, tprof2_name_of(&track->zones[level].name));
    unsigned lower_case = strcmp(wanted, TPROF_DEFAULT_FRAME_NAME) == 0 ? 'a' - 'A' : 0;
    bool is_same = name.size == strlen(wanted);
    for (size_t i = 0; is_same && i < name.size; i++)
        is_same = (name.bytes[i] | lower_case) == (uint8_t)wanted[i];
    return is_same;
}

/* A zone inside a frame is no frame itself. */
static bool is_frame(const tprof_track *track, uint64_t level)
{
    bool is_outermost = is_named_as_frame(track, level);
    while (is_outermost && --level > 0)
        is_outermost = !is_named_as_frame(track, level);
    return is_outermost;
}

void tprof_track_end_zone(tprof_track *track, uint64_t time)
{
    uint64_t level = tprof_track_depth(track);
    tprof_track_add(track, (tprof2_event){.time = time, .kind = TPROF2_ZONE_END});
    if (level <= TPROF2_MAX_RESTATED && time - track->zones[level].start > track->encoding->slow_frame_ns &&
        is_frame(track, level))
        judge_frame(track, track->zones[level].start, time);
}

void tprof_track_add_boundary(tprof_track *track, tprof2_event boundary)
{
    tprof_track_add(track, boundary);
    if (track->has_frame_boundary)
        judge_frame(track, track->frame_boundary, boundary.time);
    track->has_frame_boundary = true;
    track->frame_boundary = boundary.time;
}
