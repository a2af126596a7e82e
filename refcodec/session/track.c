#include "track.h"

#include "../record/encode_steps.h"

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
        tprof2_encoder_init(encoder, encoding->thread_count++, NULL, TPROF2_AMPLE_BUFFER, track->zones,
                            TPROF2_MAX_RESTATED);
    encoding->event_count += event.kind < TPROF2_WAIT;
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
}

static bool is_named_as_frame(const tprof_track *track, uint64_t index)
{
    const tprof_encoding *encoding = track->encoding;
    tprof2_text name = tprof_text_of_name(&encoding->sites, tprof2_name_of(&track->zones[index].name));
    return name.size == encoding->frame_name.size &&
           memcmp(name.bytes, encoding->frame_name.bytes, name.size) == 0;
}

/* A zone inside a frame is no frame itself. */
static bool is_slow_frame(const tprof_track *track, uint64_t end)
{
    uint64_t index = tprof_track_depth(track) - 1;
    if (index >= TPROF2_MAX_RESTATED || end < track->zones[index].start ||
        end - track->zones[index].start <= track->encoding->slow_frame_ns || !is_named_as_frame(track, index))
        return false;
    while (index-- > 0)
        if (is_named_as_frame(track, index))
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

static uint64_t *open_scopes(const tprof_track *track)
{
    return (uint64_t *)(void *)track->scopes.bytes;
}

TPROF_INLINE uint64_t scope_entry(uint64_t level, unsigned token)
{
    return level << 16 | token;
}

/* It ends whichever zone is at the scope's level, since TPROF_NEXT may have replaced the first. */
static void end_scope_of_track(tprof_track *track, uint64_t time, unsigned token)
{
    size_t count = tprof_track_scope_count(track),
           searched = count < SCOPES_SEARCHED ? count : SCOPES_SEARCHED;
    uint64_t level = UINT64_MAX;
    for (size_t i = count; i > count - searched && level == UINT64_MAX; i--) {
        if ((uint16_t)open_scopes(track)[i - 1] == token) {
            level = open_scopes(track)[i - 1] >> 16;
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
    size_t size = detail >= TPROF_COPIED ? detail - TPROF_COPIED : 0;
    if (tprof_form_of(*word) == TPROF_ASK_NEXT)
        end_innermost_zone(track, time);
    add_to_track(track,
                 (tprof2_event){.time = time,
                                .kind = TPROF2_ZONE_START,
                                .name = name_in_words(track, size ? 0 : detail, word + 1, size, true)});
    if (tprof_form_of(*word) == TPROF_ASK_SCOPE) {
        if (tprof_reserve(&track->scopes, sizeof(uint64_t))) {
            open_scopes(track)[tprof_track_scope_count(track)] =
                scope_entry(tprof_track_depth(track), tprof_token_of(*word));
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
        event.name = name_in_words(track, (unsigned)(word[2] >> 32), word + 3, size,
                                   event.kind == TPROF2_VALUE || event.kind == TPROF2_SPAN);
    if (event.kind == TPROF2_SPAN)
        event.number = time - tprof_time_before(&encoding->timeline, &track->position, word[1]);
    if (event.kind == TPROF2_FRAME) {
        encoding->has_slow_frame |=
            track->has_frame_boundary && time - track->frame_boundary > encoding->slow_frame_ns;
        track->has_frame_boundary = true;
        track->frame_boundary = time;
    }
    add_to_track(track, event);
    return word + 3 + tprof_words_for(size);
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

#define USUAL_GAP_LIMIT (UINT64_C(1) << 21)
#define USUAL_WORD_SIZE 8 /* the most bytes that one usual word makes */

/* A number below USUAL_GAP_LIMIT as groups, all with their marks. */
TPROF_INLINE uint64_t three_groups(uint64_t number)
{
    return (number & 0x7f) | (number << 1 & 0x7f00) | (number << 2 & 0x7f0000) | 0x808080;
}

TPROF_INLINE unsigned groups_of_usual(uint64_t number)
{
    return (unsigned)(number > 0) + (number >= 1 << 7) + (number >= 1 << 14);
}

TPROF_INLINE uint8_t *write_usual_head(uint8_t *at, unsigned id, uint64_t gap)
{
    unsigned count = groups_of_usual(gap);
    tprof_store_word(at, id | count << TPROF_ID_BITS | three_groups(gap) << 8);
    return at + 1 + count;
}

/* The fast loop, in the chunk that is open: starts that have a site, and ends that are in order, each soon
 * after the last. It stops at anything else, which the reference encoder gets. */
static const uint64_t *read_usual_words(tprof_track *track, const uint64_t *word, const uint64_t *end)
{
    tprof_encoding *encoding = track->encoding;
    tprof2_encoder *encoder = &track->encoder;
    const tprof_time_scale scale = encoding->timeline.scale;
    const tprof_epoch epoch = track->position.epoch;
    const uint64_t slow_ns = encoding->slow_frame_ns;
    uint64_t counter = track->position.counter, time = encoder->time, depth = encoder->restating.depth;
    if (encoder->used == 0 || encoder->used >= TPROF2_CHUNK_EVENTS_SIZE ||
        counter - epoch.counter > scale.max_elapsed / 2 || time > TPROF2_MAX_TIME / 2)
        return word;
    size_t most_words = (TPROF2_CHUNK_EVENTS_SIZE - encoder->used) / USUAL_WORD_SIZE + 1;
    end = (size_t)(end - word) > most_words ? word + most_words : end;
    uint8_t *at = encoder->buffer + encoder->used;
    uint64_t events = 0;
    for (; word < end; events++) {
        uint64_t now_counter = counter + tprof_counts_after(*word, counter);
        uint64_t now = epoch.time + tprof_internal_scale(&scale, now_counter - epoch.counter),
                 gap = now - time;
        unsigned form = tprof_form_of(*word), detail = tprof_detail_of(*word);
        if (TPROF_UNLIKELY(gap >= USUAL_GAP_LIMIT || form > TPROF2_ZONE_START))
            break;
        bool only_ends = form == TPROF2_ZONE_END || form == TPROF_ASK_SCOPE_END;
        if ((only_ends || form == TPROF_ASK_NEXT) &&
            TPROF_UNLIKELY(depth - 1 >= TPROF2_MAX_RESTATED || now - track->zones[depth - 1].start > slow_ns))
            break;
        if (only_ends) {
            if (form == TPROF_ASK_SCOPE_END) {
                size_t count = tprof_track_scope_count(track);
                if (TPROF_UNLIKELY(count == 0 || open_scopes(track)[count - 1] != scope_entry(depth, detail)))
                    break;
                track->scopes.size -= sizeof(uint64_t);
            }
            at = write_usual_head(at, TPROF2_ZONE_END, gap);
            depth--;
            word++;
        } else {
            if (TPROF_UNLIKELY(depth >= TPROF2_MAX_RESTATED) ||
                (form == TPROF_ASK_SCOPE &&
                 TPROF_UNLIKELY(track->scopes.capacity - track->scopes.size < sizeof(uint64_t))))
                break;
            size_t size = detail >= TPROF_COPIED ? detail - TPROF_COPIED : 0;
            uint32_t site =
                size ? tprof_find_copy(&encoding->sites, word + 1, size) : encoding->sites.of_literal[detail];
            if (TPROF_UNLIKELY(site == 0))
                break;
            if (form == TPROF_ASK_NEXT) {
                at = write_usual_head(at, TPROF2_ZONE_END, gap);
                gap = 0;
                depth--;
                events++;
            }
            at = write_usual_head(at, groups_of_usual(site), gap);
            tprof_store_word(at, three_groups(site));
            at += groups_of_usual(site);
            track->zones[depth].start = now;
            track->zones[depth++].name.site = site;
            if (form == TPROF_ASK_SCOPE) {
                open_scopes(track)[tprof_track_scope_count(track)] =
                    scope_entry(depth, tprof_token_of(*word));
                track->scopes.size += sizeof(uint64_t);
            }
            word += 1 + tprof_words_for(size);
        }
        counter = now_counter;
        time = now;
    }
    encoder->used = (size_t)(at - encoder->buffer);
    encoder->time = time;
    encoder->restating.depth = depth;
    encoding->event_count += events;
    if (events > 0)
        tprof_advance(&encoding->timeline, &track->position, counter);
    return word;
}

const uint64_t *tprof_track_read(tprof_track *track, const uint64_t *word, const uint64_t *end)
{
    while ((word = read_usual_words(track, word, end)) < end && tprof_form_of(*word) != TPROF_WRAP_FORM)
        word = read_any_word(track, word);
    return word;
}
