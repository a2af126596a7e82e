#include "usual_words.h"

#include "../record/encode_steps.h"

/* The most bytes that a usual event makes of each of its words. */
#define USUAL_BYTES_PER_WORD 9

/* A gap of four groups. A word's counter that is behind the last gives far more. */
#define USUAL_GAP_LIMIT (UINT64_C(1) << 28)

/* What the loop keeps in registers. */
typedef struct usual_run {
    tprof_track *track;
    uint8_t *at;
    tprof2_open_zone *above; /* the place after the innermost zone */
    uint64_t time;
} usual_run;

/* The two versions' heads are alike. */
TPROF_INLINE void write_usual_head(usual_run *run, unsigned id, uint64_t time)
{
    uint64_t gap = time - run->time;
    run->at = TPROF_LIKELY(gap <= TPROF_MAX_SHORT_GAP)
                  ? tprof_write_short_head(run->at, (tprof_event_id)id, gap)
                  : tprof_write_head(run->at, (tprof_event_id)id, gap);
    run->time = time;
}

/* A start, or with site 0 an end. It has no branch on which, as a program's nesting may be hard to predict.
 */
TPROF_INLINE void write_usual_zone_event(usual_run *run, uint32_t site, uint64_t time)
{
    unsigned starts = site != 0;
    if (TPROF_LIKELY(site < 1 << 7)) {
        write_usual_head(run, starts, time);
        *run->at = (uint8_t)(site | 0x80);
        run->at += starts;
    } else {
        unsigned groups = site < 1 << 14 ? 2 : 3;
        write_usual_head(run, groups, time);
        tprof_store_word(run->at, (site & 0x7f) | (site << 1 & 0x7f00) | (site << 2 & 0x7f0000) | 0x808080);
        run->at += groups;
    }
    run->above->start = time;
    run->above->name.site = site;
    run->above += 2 * (ptrdiff_t)starts - 1;
}

TPROF_INLINE void write_usual_number(usual_run *run, uint64_t number)
{
    unsigned count = tprof_groups_needed(number);
    *run->at = (uint8_t)count;
    tprof_store_word(run->at + 1, tprof_split_groups(number, count));
    run->at += 1 + count;
}

TPROF_INLINE uint64_t depth_of_run(const usual_run *run)
{
    return (uint64_t)(run->above - run->track->zones);
}

TPROF_INLINE bool may_end_usually(const usual_run *run, uint64_t time)
{
    return run->above > run->track->zones && run->above < run->track->zones + TPROF2_MAX_RESTATED &&
           time - run->above[-1].start <= run->track->encoding->slow_frame_ns;
}

TPROF_INLINE bool end_usually(usual_run *run, uint64_t word, uint64_t time, unsigned form)
{
    if (TPROF_UNLIKELY(!may_end_usually(run, time)))
        return false;
    if (form == TPROF_ASK_SCOPE_END) {
        size_t count = tprof_track_scope_count(run->track);
        if (TPROF_UNLIKELY(count == 0 || tprof_open_scopes(run->track)[count - 1] !=
                                             tprof_scope_entry(depth_of_run(run), tprof_detail_of(word))))
            return false;
        run->track->scopes.size -= sizeof(uint64_t);
    }
    write_usual_zone_event(run, 0, time);
    return true;
}

/* Returns how many words it took. */
TPROF_INLINE size_t start_usually(usual_run *run, const uint64_t *word, uint64_t time, unsigned form)
{
    tprof_track *track = run->track;
    const tprof_sites *sites = &track->encoding->sites;
    unsigned detail = tprof_detail_of(*word);
    size_t taken = 1;
    uint32_t site = 0;
    if (TPROF_LIKELY(detail < TPROF_COPIED)) {
        site = sites->of_literal[detail];
    } else {
        site = tprof_find_copy(sites, word + 1, detail - TPROF_COPIED);
        taken += tprof_words_for(detail - TPROF_COPIED);
    }
    if (TPROF_UNLIKELY(site == 0 || run->above == track->zones + TPROF2_MAX_RESTATED) ||
        (form == TPROF_ASK_SCOPE &&
         TPROF_UNLIKELY(track->scopes.capacity - track->scopes.size < sizeof(uint64_t))) ||
        (form == TPROF_ASK_NEXT && !end_usually(run, *word, time, form)))
        return 0;
    write_usual_zone_event(run, site, time);
    if (taken != 1 || form == TPROF_ASK_NEXT)
        track->encoding->event_count += 1U + (form == TPROF_ASK_NEXT) - (uint64_t)taken;
    if (form == TPROF_ASK_SCOPE) {
        tprof_open_scopes(track)[tprof_track_scope_count(track)] =
            tprof_scope_entry(depth_of_run(run), tprof_token_of(word, track->salt));
        track->scopes.size += sizeof(uint64_t);
    }
    return taken;
}

TPROF_INLINE size_t write_usual_value(usual_run *run, const uint64_t *word, uint64_t time)
{
    tprof2_event event = tprof_event_asked(tprof_detail_of(word[0]), word[1]);
    uint32_t site = run->track->encoding->sites.of_literal[word[2] >> 32];
    if (event.kind != TPROF2_VALUE || site == 0 || event.number >> 56)
        return 0;
    write_usual_head(run, TPROF2_VALUE, time);
    write_usual_number(run, site);
    *run->at++ = (uint8_t)event.type;
    write_usual_number(run, event.number);
    run->track->encoding->event_count -= 2;
    return 3;
}

TPROF_INLINE size_t read_usual_word(usual_run *run, const uint64_t *word, uint64_t time)
{
    unsigned form = tprof_form_of(*word), detail = tprof_detail_of(*word);
    if (TPROF_LIKELY(form % TPROF2_ZONE_START == 0 && detail < TPROF_COPIED)) { /* an end has literal 0 */
        uint32_t site = run->track->encoding->sites.of_literal[detail];
        if (TPROF_LIKELY((site == 0) == (form == TPROF2_ZONE_END) && may_end_usually(run, time))) {
            write_usual_zone_event(run, site, time);
            return 1;
        }
    }
    if (form == TPROF2_ZONE_START)
        return start_usually(run, word, time, TPROF2_ZONE_START);
    if (form == TPROF_ASK_SCOPE_END)
        return end_usually(run, *word, time, TPROF_ASK_SCOPE_END);
    if (form == TPROF_ASK_SCOPE)
        return start_usually(run, word, time, TPROF_ASK_SCOPE);
    if (form == TPROF_ASK_NEXT)
        return start_usually(run, word, time, TPROF_ASK_NEXT);
    return form == TPROF_LONG_FORM ? write_usual_value(run, word, time) : 0;
}

const uint64_t *tprof_read_usual_words(tprof_track *track, const uint64_t *word, const uint64_t *end)
{
    tprof_timeline *timeline = &track->encoding->timeline;
    tprof2_encoder *encoder = &track->encoder;
    if (word >= end || encoder->used == 0 || encoder->used >= TPROF2_CHUNK_EVENTS_SIZE ||
        tprof_track_depth(track) >= TPROF2_MAX_RESTATED || !tprof_is_in_step(timeline, &track->position))
        return word;
    size_t most_words = (TPROF2_CHUNK_EVENTS_SIZE - encoder->used) / USUAL_BYTES_PER_WORD + 1;
    end = (size_t)(end - word) > most_words ? word + most_words : end;

    /* Counts are scaled where they lie in the word. Only a clock of the program's own can be too slow for
     * that, and its words always lie at the position. */
    const uint64_t origin = tprof_make_word(track->position.counter, 0), origin_time = track->position.time;
    const uint64_t factor =
        timeline->scale.whole << (64 - TPROF_TAG_BITS) | timeline->scale.fraction >> TPROF_TAG_BITS;
    usual_run run = {track, encoder->buffer + encoder->used, track->zones + tprof_track_depth(track),
                     encoder->time};
    const uint64_t *first = word, *last = NULL;
    while (word < end) {
        tprof_prefetch(word + 2 * TPROF_WORDS_AHEAD);
        uint64_t time =
            origin_time + tprof_internal_high_product((*word - origin) & ~(TPROF_TAG_LIMIT - 1), factor);
        size_t taken =
            TPROF_LIKELY(time - run.time < USUAL_GAP_LIMIT) ? read_usual_word(&run, word, time) : 0;
        if (TPROF_UNLIKELY(taken == 0))
            break;
        last = word;
        word += taken;
    }
    encoder->used = (size_t)(run.at - encoder->buffer);
    encoder->time = run.time;
    encoder->restating.depth = depth_of_run(&run);
    track->encoding->event_count +=
        (uint64_t)(word - first); /* those of other than one word have made up for it */
    if (last)
        tprof_advance(timeline, &track->position,
                      track->position.counter + tprof_counts_after(*last, track->position.counter));
    return word;
}
