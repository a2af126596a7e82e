#include "track.h"

/* The most bytes that a usual event makes of each of its words. */
#define USUAL_BYTES_PER_WORD 9

/* A gap of four groups. A word's counter that is behind the last gives far more. */
#define USUAL_GAP_LIMIT (UINT64_C(1) << 28)

/* So that a number's groups fit in one store. */
#define USUAL_NUMBER_LIMIT (UINT64_C(1) << 56)

/* The start of the zone below them all, which is so late that no end is usual there. */
#define NO_ZONE_START (TPROF2_MAX_TIME + 1)

#define NO_SITE_OF_END (&(const tprof_coded_site){.number = 0})

/* A run has so few words that neither stack, nor the chunk, can overflow. */
typedef struct usual_run {
    const uint64_t *word, *end;
    uint64_t time;                  /* of the last event written */
    uint8_t *at;                    /* where the next goes */
    tprof2_open_zone *above;        /* the place after the innermost zone */
    uint8_t **above_starts;         /* likewise */
    tprof_open_scope *above_scopes; /* likewise */

    const uint64_t *last; /* the first word of the last event taken, or NULL */
    uint64_t event_count;

    uint64_t origin, origin_time; /* a word with no tag, and its time */
    uint64_t factor;              /* nanoseconds for each unit of a word, times 2^64 */
    uint64_t longest_zone;        /* that is surely no slow frame */
} usual_run;

/* Counts are scaled where they lie in the word. Only a clock of the program's own can be too slow for that,
 * and its words always lie at the origin. */
TPROF_INLINE uint64_t time_of_word(const usual_run *run, uint64_t word)
{
    uint64_t counts = (word - run->origin) & ~(TPROF_TAG_LIMIT - 1);
    return run->origin_time + tprof_internal_high_product(counts, run->factor);
}

/* The two versions' heads are alike. */
TPROF_INLINE void write_usual_head(usual_run *run, unsigned id, uint64_t time)
{
    uint64_t gap = time - run->time;
    run->at = TPROF_LIKELY(gap <= TPROF_MAX_SHORT_GAP)
                  ? tprof_write_short_head(run->at, (tprof_event_id)id, gap)
                  : tprof_write_head(run->at, (tprof_event_id)id, gap);
    run->time = time;
}

TPROF_INLINE void write_usual_number(usual_run *run, uint64_t number)
{
    unsigned count = tprof_groups_needed(number);
    *run->at = (uint8_t)count;
    tprof_store_word(run->at + 1, tprof_split_groups(number, count));
    run->at += 1 + count;
}

/* A start, or with NO_SITE_OF_END an end. An event's ID is the number of its site's groups, so one path
 * serves both, and needs no branch. What it stores above the stack, or after the groups, does not count. */
TPROF_INLINE void write_zone_event(usual_run *run, const tprof_coded_site *site, uint64_t time)
{
    uint32_t groups;
    memcpy(&groups, site, sizeof groups);
    unsigned group_count = site->group_count, number = site->number;
    *run->above_starts = run->at;
    write_usual_head(run, group_count, time);
    memcpy(run->at, &groups, sizeof groups);
    run->at += group_count;
    run->above->start = time;
    run->above->name.site = number;
    ptrdiff_t step = number != 0 ? 1 : -1;
    run->above += step;
    run->above_starts += step;
}

TPROF_INLINE bool may_end_usually(const usual_run *run, uint64_t time)
{
    return time - run->above[-1].start <= run->longest_zone;
}

TPROF_INLINE bool is_start_or_end(uint64_t word)
{
    _Static_assert(TPROF2_ZONE_END == 0 && TPROF2_ZONE_START == 1 << (TPROF_FORM_BITS - 1),
                   "they differ in one bit");
    return tprof_form_of(word) % TPROF2_ZONE_START == 0;
}

/* In plain form: is_start ? site != 0 : may_end_usually. An end's site is 0. */
TPROF_INLINE bool is_usual_start_or_end(const usual_run *run, uint64_t word, uint32_t site, uint64_t time)
{
    bool is_start = (word & TPROF2_ZONE_START) != 0;
    uint32_t least_site = (uint32_t)is_start | (uint32_t)!may_end_usually(run, time);
    return site >= least_site;
}

TPROF_INLINE uint64_t depth_of_run(const usual_run *run, const tprof_track *track)
{
    return (uint64_t)(run->above_starts - (track->starts + 1));
}

TPROF_INLINE void open_scope(usual_run *run, const tprof_track *track)
{
    *run->above_scopes++ = (tprof_open_scope){*run->word, depth_of_run(run, track)};
}

TPROF_INLINE bool ends_innermost_scope(const usual_run *run, const tprof_track *track)
{
    return run->above_scopes > track->scopes && run->above_scopes[-1].scope == run->word[1] &&
           run->above_scopes[-1].level == depth_of_run(run, track);
}

/* Each read_ function returns whether it took anything. */

/* Ends, and starts with literal names, for as long as they come. It has no branch on which, as a program's
 * nesting may be hard to predict, and works on a copy so that all it needs stays in registers. */
TPROF_NO_INLINE static bool read_literal_zones(usual_run *shared, const tprof_track *track)
{
    const tprof_coded_site *sites = track->encoding->sites.of_literal;
    usual_run run = *shared;
    for (; run.word < run.end; run.word++) {
        tprof_prefetch(run.word + 2 * TPROF_WORDS_AHEAD);
        uint64_t word = *run.word, time = time_of_word(&run, word);
        if (TPROF_UNLIKELY(time - run.time >= USUAL_GAP_LIMIT))
            break;
        if (TPROF_LIKELY(is_start_or_end(word))) {
            const tprof_coded_site *site = &sites[tprof_detail_of(word)];
            if (TPROF_UNLIKELY(!is_usual_start_or_end(&run, word, site->number, time)))
                break;
            write_zone_event(&run, site, time);
        } else if (tprof_form_of(word) == TPROF_ASK_SCOPE && sites[tprof_detail_of(word)].number != 0) {
            write_zone_event(&run, &sites[tprof_detail_of(word)], time);
            open_scope(&run, track);
        } else if (tprof_form_of(word) == TPROF_ASK_SCOPE_END && ends_innermost_scope(&run, track) &&
                   may_end_usually(&run, time)) {
            write_zone_event(&run, NO_SITE_OF_END, time);
            run.above_scopes--;
            shared->last = run.word++;
            shared->event_count--; /* it is counted by its two words */
        } else {
            break;
        }
    }
    if (run.word == shared->word)
        return false;
    shared->event_count += (uint64_t)(run.word - shared->word);
    if (!shared->last || shared->last < shared->word || shared->last != run.word - 2)
        shared->last = run.word - 1;
    shared->word = run.word;
    shared->time = run.time;
    shared->at = run.at;
    shared->above = run.above;
    shared->above_starts = run.above_starts;
    shared->above_scopes = run.above_scopes;
    return true;
}

TPROF_INLINE bool take_words(usual_run *run, size_t count)
{
    run->last = run->word;
    run->word += count;
    run->event_count++;
    return true;
}

static bool read_usual_end(usual_run *run, uint64_t time)
{
    if (!may_end_usually(run, time))
        return false;
    write_zone_event(run, NO_SITE_OF_END, time);
    return take_words(run, 1);
}

static bool read_usual_start(usual_run *run, const tprof_track *track, uint64_t time)
{
    const tprof_sites *sites = &track->encoding->sites;
    unsigned form = tprof_form_of(*run->word), detail = tprof_detail_of(*run->word);
    size_t size = tprof_copied_size(detail);
    tprof_coded_site site =
        size > 0 ? tprof_code_site(tprof_find_copy(sites, run->word + 1, size)) : sites->of_literal[detail];
    if (site.number == 0 || (form == TPROF_ASK_NEXT && !may_end_usually(run, time)))
        return false;
    if (form == TPROF_ASK_NEXT) {
        write_zone_event(run, NO_SITE_OF_END, time);
        run->event_count++;
    }
    write_zone_event(run, &site, time);
    if (form == TPROF_ASK_SCOPE)
        open_scope(run, track);
    return take_words(run, 1 + tprof_words_for(size));
}

static bool read_usual_value(usual_run *run, tprof_track *track, uint64_t time)
{
    tprof2_event event = tprof_event_asked(tprof_detail_of(run->word[0]), run->word[1]);
    uint32_t site = track->encoding->sites.of_literal[tprof_literal_of_long_form(run->word)].number;
    if (event.kind != TPROF2_VALUE || site == 0 || event.number >= USUAL_NUMBER_LIMIT)
        return false;
    write_usual_head(run, TPROF2_VALUE, time);
    write_usual_number(run, site);
    *run->at++ = (uint8_t)event.type;
    write_usual_number(run, event.number);
    track->variables++;
    return take_words(run, TPROF_LONG_FORM_WORDS);
}

static void read_run(usual_run *run, tprof_track *track)
{
    bool is_among_copies = false; /* then ends come too few in a row to pay for read_literal_zones */
    for (bool has_taken = true; has_taken && run->word < run->end;) {
        unsigned form = tprof_form_of(*run->word);
        uint64_t time = time_of_word(run, *run->word);
        bool is_copy = tprof_detail_of(*run->word) >= TPROF_COPIED;
        is_among_copies = is_copy || (is_among_copies && form == TPROF2_ZONE_END);
        if (time - run->time >= USUAL_GAP_LIMIT || form > TPROF_LONG_FORM)
            return;
        if (form == TPROF_LONG_FORM)
            has_taken = read_usual_value(run, track, time);
        else if (form == TPROF_ASK_NEXT || is_copy)
            has_taken = read_usual_start(run, track, time);
        else if (is_among_copies)
            has_taken = read_usual_end(run, time);
        else
            has_taken = read_literal_zones(run, track);
    }
}

const uint64_t *tprof_read_usual_words(tprof_track *track, const uint64_t *word, const uint64_t *end)
{
    tprof_encoding *encoding = track->encoding;
    tprof_timeline *timeline = &encoding->timeline;
    tprof_position *position = &track->position;
    tprof2_encoder *encoder = &track->encoder;
    uint64_t depth = tprof_track_depth(track),
             deepest = depth > track->scope_count ? depth : track->scope_count;
    if (word >= end || encoder->used == 0 || encoder->used >= TPROF2_CHUNK_EVENTS_SIZE ||
        deepest >= TPROF2_MAX_RESTATED || !tprof_is_in_step(timeline, position))
        return word;
    size_t most_words = tprof_at_most((TPROF2_CHUNK_EVENTS_SIZE - encoder->used) / USUAL_BYTES_PER_WORD + 1,
                                      TPROF2_MAX_RESTATED - (size_t)deepest);
    track->zones[0].start = NO_ZONE_START;
    usual_run run = {.word = word,
                     .end = word + tprof_at_most((size_t)(end - word), most_words),
                     .time = encoder->time,
                     .at = encoder->buffer + encoder->used,
                     .above = track->zones + 1 + depth,
                     .above_starts = track->starts + 1 + depth,
                     .above_scopes = track->scopes + track->scope_count,
                     .origin = tprof_make_word(position->counter, 0),
                     .origin_time = position->time,
                     .factor = timeline->scale.whole << (64 - TPROF_TAG_BITS) |
                               timeline->scale.fraction >> TPROF_TAG_BITS,
                     .longest_zone = encoding->slow_frame_ns < TPROF2_MAX_TIME ? encoding->slow_frame_ns
                                                                               : TPROF2_MAX_TIME};
    read_run(&run, track);
    encoding->store.batch_events += run.event_count;
    track->events += run.event_count;
    encoder->used = (size_t)(run.at - encoder->buffer);
    encoder->time = run.time;
    encoder->restating.depth = depth_of_run(&run, track);
    track->scope_count = (uint64_t)(run.above_scopes - track->scopes);
    if (run.last)
        tprof_advance(timeline, position,
                      position->counter + tprof_counts_after(*run.last, position->counter));
    return run.word;
}
