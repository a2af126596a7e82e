#include "track.h"

#define SUSPENDED_PROBES 8

static void end_innermost_zone(tprof_track *track, uint64_t time)
{
    if (tprof_track_depth(track) > 0)
        tprof_track_end_zone(track, time);
    else if (!track->has_past)
        tprof_track_note_loss(track, time, TPROF2_STRAY_ENDS, 1);
}

/* ---- Scopes that end out of turn ---- */

/* Returns the place that has the scope, if `is_there`; and otherwise a free one, or else the oldest. */
static tprof_suspended_scope *find_suspended(tprof_encoding *encoding, uint64_t scope, bool is_there)
{
    size_t count = sizeof encoding->suspended / sizeof *encoding->suspended;
    tprof_suspended_scope *oldest = NULL;
    for (uint64_t probe = 0; probe < SUSPENDED_PROBES; probe++) {
        tprof_suspended_scope *place =
            &encoding->suspended[((scope * UINT64_C(0x9e3779b97f4a7c15) >> 40) + probe) % count];
        if (place->scope == (is_there ? scope : 0))
            return place;
        oldest = !oldest || place->start < oldest->start ? place : oldest;
    }
    return is_there ? NULL : oldest;
}

/* Sets aside the innermost zone, which is this scope's, to be a span when the scope ends. */
static bool suspend_scope(tprof_track *track, uint64_t time, uint64_t scope)
{
    tprof_encoding *encoding = track->encoding;
    const tprof2_open_zone *zone = &track->zones[tprof_track_depth(track)];
    uint32_t site = (uint32_t)zone->name.site;
    if (site == 0) {
        uint64_t name[TPROF_FAST_WORDS] = {0};
        memcpy(name, zone->name.text, zone->name.size);
        site = tprof_site_of_copy(&encoding->sites, name, zone->name.size, true);
    }
    if (site == 0)
        return false;
    *find_suspended(encoding, scope, false) = (tprof_suspended_scope){scope, zone->start, site};
    encoding->suspended_count++;
    if (!tprof_track_withdraw_zone(track))
        tprof_track_end_zone(track, time);
    return true;
}

static bool end_suspended_scope(tprof_track *track, uint64_t time, uint64_t scope)
{
    tprof_suspended_scope *place = find_suspended(track->encoding, scope, true);
    if (!place)
        return false;
    tprof_track_add(track, (tprof2_event){.time = time,
                                          .kind = TPROF2_SPAN,
                                          .name.site = place->site,
                                          .number = time > place->start ? time - place->start : 0});
    place->scope = 0;
    track->encoding->suspended_count--;
    return true;
}

static size_t count_kept_scopes(const tprof_track *track)
{
    return track->scope_count < TPROF2_MAX_RESTATED ? (size_t)track->scope_count : TPROF2_MAX_RESTATED;
}

/* Ends the zone at a scope's level, whichever TPROF_NEXT has made that, and first those inside it. */
static void end_open_scope(tprof_track *track, uint64_t time, const tprof_open_scope *ended)
{
    const tprof_open_scope *inner = track->scopes + count_kept_scopes(track) - 1;
    track->scope_count = (uint64_t)(ended - track->scopes);
    uint64_t left_open = 0;
    for (uint64_t level = tprof_track_depth(track); level > ended->level; level--) {
        while (inner->level > level)
            inner--;
        if (inner->level != level || level > TPROF2_MAX_RESTATED ||
            !suspend_scope(track, time, inner->scope)) {
            tprof_track_end_zone(track, time);
            left_open++;
        }
    }
    tprof_track_note_loss(track, time, TPROF2_ZONES_LEFT_OPEN, left_open);
    if (tprof_track_depth(track) == ended->level)
        tprof_track_end_zone(track, time);
    else
        tprof_track_note_loss(track, time, TPROF2_STRAY_ENDS, 1);
}

/* Scopes that are too deep to be kept are taken to end in turn. With a coarse clock, one of them may look
 * just like the last that is kept. */
static void end_scope(tprof_track *track, uint64_t time, uint64_t scope)
{
    size_t found = count_kept_scopes(track);
    bool is_deep = track->scope_count > found;
    if (is_deep && (scope ^ track->scopes[found - 1].scope) < TPROF_TAG_LIMIT)
        found = 0;
    while (found > 0 && track->scopes[found - 1].scope != scope)
        found--;
    if (found > 0) {
        end_open_scope(track, time, &track->scopes[found - 1]);
    } else if (scope <= TPROF_DROPPED_SCOPE || end_suspended_scope(track, time, scope)) {
        return;
    } else if (is_deep) {
        track->scope_count--;
        end_innermost_zone(track, time);
    } else if (!track->has_past) {
        tprof_track_note_loss(track, time, TPROF2_STRAY_ENDS, 1);
    }
}

/* ---- Words ---- */

/* A name that is too long to be inline needs a site. */
static tprof2_name name_in_words(tprof_encoding *encoding, tprof2_kind kind, unsigned literal,
                                 const uint64_t *text, size_t size)
{
    if (literal)
        return (tprof2_name){.site = tprof_site_of_literal(&encoding->sites, literal)};
    tprof2_name name = {0, {(const uint8_t *)text, size}};
    bool is_long = size > tprof2_inline_limit(kind);
    if (is_long || (kind != TPROF2_MARK && kind != TPROF2_THREAD_NAME))
        name.site = tprof_site_of_copy(&encoding->sites, text, size, is_long);
    if (is_long && name.site == 0)
        encoding->cut_names += tprof_repair_name(&name.text, TPROF_MAX_NAME);
    return name;
}

static void start_zone(tprof_track *track, uint64_t time, unsigned ask, uint64_t word, tprof2_name name)
{
    if (ask == TPROF_ASK_NEXT)
        end_innermost_zone(track, time);
    tprof_track_add(track, (tprof2_event){.time = time, .kind = TPROF2_ZONE_START, .name = name});
    if (ask == TPROF_ASK_SCOPE && track->scope_count++ < TPROF2_MAX_RESTATED)
        track->scopes[track->scope_count - 1] = (tprof_open_scope){word, tprof_track_depth(track)};
}

static const uint64_t *read_start(tprof_track *track, const uint64_t *word, uint64_t time)
{
    unsigned detail = tprof_detail_of(*word);
    size_t size = tprof_copied_size(detail);
    start_zone(track, time, tprof_form_of(*word), *word,
               name_in_words(track->encoding, TPROF2_ZONE_START, size ? 0 : detail, word + 1, size));
    return word + 1 + tprof_words_for(size);
}

static const uint64_t *read_long_form(tprof_track *track, const uint64_t *word, uint64_t time)
{
    tprof_encoding *encoding = track->encoding;
    unsigned ask = tprof_detail_of(word[0]);
    tprof2_event event = tprof_event_asked(ask < TPROF2_ZONE_START ? TPROF2_ZONE_START : ask, word[1]);
    size_t size = (uint32_t)word[2];
    event.time = time;
    if (tprof2_has_name(event.kind))
        event.name = name_in_words(encoding, event.kind, tprof_literal_of_long_form(word),
                                   word + TPROF_LONG_FORM_WORDS, size);
    if (event.kind == TPROF2_SPAN)
        event.number = time - tprof_time_before(&encoding->timeline, &track->position, word[1]);
    if (event.kind == TPROF2_ZONE_START)
        start_zone(track, time, ask, word[0], event.name);
    else if (event.kind == TPROF2_FRAME)
        tprof_track_add_boundary(track, event);
    else
        tprof_track_add(track, event);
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
        end_scope(track, time, word[1]);
        return word + 2;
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
