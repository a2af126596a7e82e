#include "track.h"

/* A scope's end looks among this many, so that stray ones cannot take quadratic time. */
#define SCOPES_SEARCHED 4096

void tprof_track_pause(tprof_track *track)
{
    track->encoding->chunks.size += tprof2_close_chunk(&track->encoder, tprof2_fast_checksum);
}

static void add_to_track(tprof_track *track, tprof2_event event)
{
    tprof_encoding *encoding = track->encoding;
    tprof2_encoder *encoder = &track->encoder;
    if (!encoder->buffer) /* a thread is numbered by its first event */
        tprof2_encoder_init(encoder, encoding->thread_count++, NULL, TPROF2_AMPLE_BUFFER, track->zones + 1,
                            TPROF2_MAX_RESTATED);
    encoding->event_count += event.kind < TPROF2_WAIT;
    track->events += event.kind < TPROF2_WAIT;
    track->variables += event.kind == TPROF2_VALUE;
    track->instants +=
        event.kind > TPROF2_ZONE_START && event.kind < TPROF2_WAIT && event.kind != TPROF2_VALUE;
    event.time = event.time > encoder->time ? event.time : encoder->time;
    while (!encoding->is_out_of_memory) {
        if (encoder->used == 0)
            encoder->buffer = tprof_reserve(&encoding->chunks, TPROF2_AMPLE_BUFFER);
        encoding->is_out_of_memory = !encoder->buffer;
        if (encoding->is_out_of_memory || tprof2_encode(encoder, &event) != TPROF_FULL)
            return;
        tprof_track_pause(track);
    }
    tprof2_follow(&encoder->restating, &event);
}

void tprof_track_note(tprof_track *track, uint64_t time, tprof2_kind kind, uint64_t reason, uint64_t count)
{
    if (kind == TPROF2_DROPPED && count == 0)
        return;
    add_to_track(track, (tprof2_event){.time = time, .kind = kind, .reason = reason, .number = count});
    track->encoding->stray_ends += reason == TPROF2_STRAY_ENDS ? count : 0;
    track->encoding->zones_left_open += reason == TPROF2_ZONES_LEFT_OPEN ? count : 0;
    track->dropped[reason] += count;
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

static bool is_named_as_frame(const tprof_track *track, uint64_t level)
{
    const tprof_encoding *encoding = track->encoding;
    tprof2_text name = tprof_text_of_name(&encoding->sites, tprof2_name_of(&track->zones[level].name));
    return name.size == encoding->frame_name.size &&
           memcmp(name.bytes, encoding->frame_name.bytes, name.size) == 0;
}

/* A zone inside a frame is no frame itself. */
static bool is_slow_frame(const tprof_track *track, uint64_t end)
{
    uint64_t level = tprof_track_depth(track);
    if (level > TPROF2_MAX_RESTATED || end < track->zones[level].start ||
        end - track->zones[level].start <= track->encoding->slow_frame_ns || !is_named_as_frame(track, level))
        return false;
    while (--level > 0)
        if (is_named_as_frame(track, level))
            return false;
    return true;
}

static void end_innermost_zone(tprof_track *track, uint64_t time)
{
    if (tprof_track_depth(track) > 0) {
        track->encoding->has_slow_frame |= is_slow_frame(track, time);
        add_to_track(track, (tprof2_event){.time = time, .kind = TPROF2_ZONE_END});
    } else if (track->inherited_depth > 0) {
        track->inherited_depth--;
    } else {
        tprof_track_note(track, time, TPROF2_DROPPED, TPROF2_STRAY_ENDS, 1);
    }
}

void tprof_track_end_zones(tprof_track *track, uint64_t time, uint64_t left_open)
{
    tprof_track_note(track, time, TPROF2_DROPPED, TPROF2_ZONES_LEFT_OPEN, left_open);
    while (tprof_track_depth(track) > 0)
        end_innermost_zone(track, time);
}

/* It ends whichever zone is at the scope's level, since TPROF_NEXT may have replaced the first. */
static void end_scope_of_track(tprof_track *track, uint64_t time, unsigned token)
{
    size_t count = tprof_track_scope_count(track),
           searched = count < SCOPES_SEARCHED ? count : SCOPES_SEARCHED;
    uint64_t level = UINT64_MAX;
    for (size_t i = count; i > count - searched && level == UINT64_MAX; i--) {
        if ((uint16_t)tprof_open_scopes(track)[i - 1] == token) {
            level = tprof_open_scopes(track)[i - 1] >> 16;
            track->scopes.size = (i - 1) * sizeof(uint64_t);
        }
    }
    if (level > tprof_track_depth(track))
        tprof_track_note(track, time, TPROF2_DROPPED, TPROF2_STRAY_ENDS, 1);
    else
        tprof_track_note(track, time, TPROF2_DROPPED, TPROF2_ZONES_LEFT_OPEN,
                         tprof_track_depth(track) - level);
    while (tprof_track_depth(track) >= level)
        end_innermost_zone(track, time);
}

static tprof2_name name_in_words(tprof_track *track, unsigned literal, const uint64_t *text, size_t size,
                                 bool may_repeat)
{
    tprof_sites *sites = &track->encoding->sites;
    if (literal)
        return (tprof2_name){.site = tprof_site_of_literal(sites, literal)};
    return (tprof2_name){may_repeat ? tprof_site_of_copy(sites, text, size) : 0,
                         {(const uint8_t *)text, size}};
}

static const uint64_t *read_start(tprof_track *track, const uint64_t *word, uint64_t time)
{
    unsigned detail = tprof_detail_of(*word);
    size_t size = tprof_copied_size(detail);
    if (tprof_form_of(*word) == TPROF_ASK_NEXT)
        end_innermost_zone(track, time);
    add_to_track(track,
                 (tprof2_event){.time = time,
                                .kind = TPROF2_ZONE_START,
                                .name = name_in_words(track, size ? 0 : detail, word + 1, size, true)});
    if (tprof_form_of(*word) == TPROF_ASK_SCOPE) {
        if (tprof_reserve(&track->scopes, sizeof(uint64_t))) {
            tprof_open_scopes(track)[tprof_track_scope_count(track)] =
                tprof_scope_entry(tprof_track_depth(track), tprof_token_of(word, track->salt));
            track->scopes.size += sizeof(uint64_t);
        } else {
            track->encoding->is_out_of_memory = true;
        }
    }
    return word + 1 + tprof_words_for(size);
}

static const uint64_t *read_long_form(tprof_track *track, const uint64_t *word, uint64_t time)
{
    tprof_encoding *encoding = track->encoding;
    tprof2_event event = tprof_event_asked(tprof_detail_of(word[0]), word[1]);
    size_t size = (uint32_t)word[2];
    event.time = time;
    if (tprof2_has_name(event.kind))
        event.name = name_in_words(track, tprof_literal_of_long_form(word), word + TPROF_LONG_FORM_WORDS,
                                   size, event.kind == TPROF2_VALUE || event.kind == TPROF2_SPAN);
    if (event.kind == TPROF2_SPAN)
        event.number = time - tprof_time_before(&encoding->timeline, &track->position, word[1]);
    if (event.kind == TPROF2_FRAME) {
        encoding->has_slow_frame |=
            track->has_frame_boundary && time - track->frame_boundary > encoding->slow_frame_ns;
        track->has_frame_boundary = true;
        track->frame_boundary = time;
    }
    add_to_track(track, event);
    return word + TPROF_LONG_FORM_WORDS + tprof_words_for(size);
}

static const uint64_t *read_any_word(tprof_track *track, const uint64_t *word)
{
    tprof_timeline *timeline = &track->encoding->timeline;
    unsigned form = tprof_form_of(*word);
    tprof_advance(timeline, &track->position,
                  form == TPROF_COUNTER_FORM ? word[1]
                                             : tprof_counter_of_word(timeline, &track->position, *word));
    uint64_t time = track->position.time;
    switch (form) {
    case TPROF_COUNTER_FORM:
        return word + 2;
    case TPROF_LONG_FORM:
        return read_long_form(track, word, time);
    case TPROF2_ZONE_END:
        end_innermost_zone(track, time);
        return word + 1;
    case TPROF_ASK_SCOPE_END:
        end_scope_of_track(track, time, tprof_detail_of(*word));
        return word + 1;
    default:
        return read_start(track, word, time);
    }
}

const uint64_t *tprof_track_read(tprof_track *track, const uint64_t *word, const uint64_t *end)
{
    while ((word = tprof_read_usual_words(track, word, end)) < end && tprof_form_of(*word) != TPROF_WRAP_FORM)
        word = read_any_word(track, word);
    return word;
}
