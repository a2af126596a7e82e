#include "usual_words.h"

#include "../../refcodec/record/encode_steps.h"

/* The most bytes that a usual event makes of each of its words. */
#define USUAL_BYTES_PER_WORD 9

/* A gap of four groups. A word's counter that is behind the last gives far more. */
#define USUAL_GAP_LIMIT (UINT64_C(1) << 28)

/* A run has so few words that neither stack, nor the chunk, can overflow. */
typedef struct usual_run {
    const uint64_t *word, *end;
    uint64_t time;
    uint8_t *at;
    tprof2_open_zone *above; /* the place after the innermost zone */
    uint64_t *above_scopes;

    uint64_t origin, origin_time, factor;
    uint64_t longest_zone; /* that is surely no slow frame */
} usual_run;

/* Counts are scaled where they lie in the word. Only a clock of the program's own can be too slow for that,
 * and its words always lie at the origin. */
TPROF_INLINE uint64_t time_of_word(const usual_run *run, uint64_t word)
{
    return run->origin_time +
           tprof_internal_high_product((word - run->origin) & ~(TPROF_TAG_LIMIT - 1), run->factor);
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

/* A start, or with site 0 an end. */
TPROF_INLINE void write_zone_event(usual_run *run, tprof_coded_site site, uint64_t time)
{
    write_usual_head(run, site.code >> 24, time);
    tprof_store_word(run->at, site.code | (uint64_t)site.number << 32); /* only the groups count */
    run->at += site.code >> 24;
    run->above->start = time;
    run->above->name.site = site.number;
    run->above = site.number ? run->above + 1 : run->above - 1;
}

/* False too if no zone is open, by the start of the one below them all. */
TPROF_INLINE bool may_end_usually(const usual_run *run, uint64_t time)
{
    return time - run->above[-1].start <= run->longest_zone;
}

TPROF_INLINE uint64_t scope_of_run(const usual_run *run, const tprof_track *track, unsigned token)
{
    return tprof_scope_entry((uint64_t)(run->above - (track->zones + 1)), token);
}

/* Ends, and starts with literal names. It has no branch on which, as a program's nesting may be hard to
 * predict, and is a function of its own so that all it needs stays in registers. */
TPROF_NO_INLINE static void read_literal_zones(usual_run *shared, const tprof_track *track)
{
    const tprof_coded_site *sites = track->encoding->sites.of_literal;
    usual_run run = *shared;
    for (; run.word < run.end; run.word++) {
        tprof_prefetch(run.word + 2 * TPROF_WORDS_AHEAD);
        uint64_t word = *run.word, time = time_of_word(&run, word);
        if (TPROF_UNLIKELY(time - run.time >= USUAL_GAP_LIMIT))
            break;
        if (TPROF_LIKELY(word % TPROF2_ZONE_START == 0)) { /* or an end, whose literal is 0 */
            const tprof_coded_site *site = &sites[tprof_detail_of(word)];
            if (TPROF_UNLIKELY(site->number <
                               (((word & TPROF2_ZONE_START) != 0) | !may_end_usually(&run, time))))
                break;
            write_zone_event(&run, *site, time);
        } else if (tprof_form_of(word) == TPROF_ASK_SCOPE && sites[tprof_detail_of(word)].number != 0) {
            write_zone_event(&run, sites[tprof_detail_of(word)], time);
            *run.above_scopes++ = scope_of_run(&run, track, tprof_token_of(run.word, track->salt));
        } else if (tprof_form_of(word) == TPROF_ASK_SCOPE_END &&
                   run.above_scopes > tprof_open_scopes(track) &&
                   run.above_scopes[-1] == scope_of_run(&run, track, tprof_detail_of(word)) &&
                   may_end_usually(&run, time)) {
            write_zone_event(&run, (tprof_coded_site){0}, time);
            run.above_scopes--;
        } else {
            break;
        }
    }
    shared->word = run.word;
    shared->time = run.time;
    shared->at = run.at;
    shared->above = run.above;
    shared->above_scopes = run.above_scopes;
}

/* These two return how many words they took. */
static size_t read_usual_start(usual_run *run, const tprof_track *track, uint64_t time)
{
    const tprof_sites *sites = &track->encoding->sites;
    unsigned form = tprof_form_of(*run->word), detail = tprof_detail_of(*run->word);
    size_t size = detail >= TPROF_COPIED ? detail - TPROF_COPIED : 0;
    tprof_coded_site site =
        size ? tprof_code_site(tprof_find_copy(sites, run->word + 1, size)) : sites->of_literal[detail];
    if (site.number == 0 || (form == TPROF_ASK_NEXT && !may_end_usually(run, time)))
        return 0;
    if (form == TPROF_ASK_NEXT)
        write_zone_event(run, (tprof_coded_site){0}, time);
    write_zone_event(run, site, time);
    if (form == TPROF_ASK_SCOPE)
        *run->above_scopes++ = scope_of_run(run, track, tprof_token_of(run->word, track->salt));
    return 1 + tprof_words_for(size);
}

static size_t read_usual_value(usual_run *run, tprof_track *track, uint64_t time)
{
    tprof2_event event = tprof_event_asked(tprof_detail_of(run->word[0]), run->word[1]);
    uint32_t site = track->encoding->sites.of_literal[run->word[2] >> 32].number;
    if (event.kind != TPROF2_VALUE || site == 0 || event.number >> 56)
        return 0;
    write_usual_head(run, TPROF2_VALUE, time);
    write_usual_number(run, site);
    *run->at++ = (uint8_t)event.type;
    write_usual_number(run, event.number);
    track->variables++;
    return 3;
}

/* Returns the last event's first word, or NULL if it took none. */
static const uint64_t *read_run(usual_run *run, tprof_track *track)
{
    const uint64_t *last = NULL;
    bool has_copies = false;
    for (size_t taken = 1; taken > 0 && run->word < run->end;) {
        const uint64_t *first = run->word;
        unsigned form = tprof_form_of(*first);
        uint64_t time = time_of_word(run, *first), events = 1U + (form == TPROF_ASK_NEXT);
        bool is_copy = tprof_detail_of(*first) >= TPROF_COPIED && form != TPROF_ASK_SCOPE_END;
        has_copies = is_copy || (has_copies && form == TPROF2_ZONE_END);
        if (time - run->time >= USUAL_GAP_LIMIT || form > TPROF_LONG_FORM)
            break;
        if (form == TPROF_LONG_FORM || form == TPROF_ASK_NEXT || is_copy) {
            taken = form == TPROF_LONG_FORM ? read_usual_value(run, track, time)
                                            : read_usual_start(run, track, time);
            run->word += taken;
        } else if (form == TPROF2_ZONE_END && has_copies) { /* too few in a row to pay for a call */
            taken = may_end_usually(run, time);
            if (taken)
                write_zone_event(run, (tprof_coded_site){0}, time);
            run->word += taken;
        } else {
            read_literal_zones(run, track);
            events = taken = (size_t)(run->word - first);
            first = run->word - (taken > 0);
        }
        last = taken > 0 ? first : last;
        track->encoding->event_count += taken > 0 ? events : 0;
    }
    return last;
}

const uint64_t *tprof_read_usual_words(tprof_track *track, const uint64_t *word, const uint64_t *end)
{
    tprof_encoding *encoding = track->encoding;
    tprof_timeline *timeline = &encoding->timeline;
    tprof_position *position = &track->position;
    tprof2_encoder *encoder = &track->encoder;
    uint64_t depth = tprof_track_depth(track);
    if (word >= end || encoder->used == 0 || encoder->used >= TPROF2_CHUNK_EVENTS_SIZE ||
        depth >= TPROF2_MAX_RESTATED || !tprof_is_in_step(timeline, position) ||
        !tprof_reserve(&track->scopes, TPROF2_MAX_RESTATED * sizeof(uint64_t)))
        return word;
    size_t most_words = tprof_at_most((TPROF2_CHUNK_EVENTS_SIZE - encoder->used) / USUAL_BYTES_PER_WORD + 1,
                                      TPROF2_MAX_RESTATED - (size_t)depth);
    track->zones[0].start = TPROF2_MAX_TIME + 1;
    usual_run run = {.word = word,
                     .end = word + tprof_at_most((size_t)(end - word), most_words),
                     .time = encoder->time,
                     .at = encoder->buffer + encoder->used,
                     .above = track->zones + 1 + depth,
                     .above_scopes = tprof_open_scopes(track) + tprof_track_scope_count(track),
                     .origin = tprof_make_word(position->counter, 0),
                     .origin_time = position->time,
                     .factor = timeline->scale.whole << (64 - TPROF_TAG_BITS) |
                               timeline->scale.fraction >> TPROF_TAG_BITS,
                     .longest_zone = encoding->slow_frame_ns < TPROF2_MAX_TIME ? encoding->slow_frame_ns
                                                                               : TPROF2_MAX_TIME};
    uint64_t events_before = encoding->event_count;
    const uint64_t *last = read_run(&run, track);
    track->events += encoding->event_count - events_before;
    encoder->used = (size_t)(run.at - encoder->buffer);
    encoder->time = run.time;
    encoder->restating.depth = (uint64_t)(run.above - (track->zones + 1));
    track->scopes.size = (size_t)(run.above_scopes - tprof_open_scopes(track)) * sizeof(uint64_t);
    if (last)
        tprof_advance(timeline, position, position->counter + tprof_counts_after(*last, position->counter));
    return run.word;
}
