/* The fast loop of version 2. It knows only the short forms of valid zone starts and ends, and leaves all
 * else to the reference. Include reader2.h, not this. */
#ifndef TPROF_INTERNAL_FAST2_H
#define TPROF_INTERNAL_FAST2_H

#include "../decoder2.h"
#include "words.h"

/* Every field is private. */
typedef struct tprof2_run {
    const uint8_t *at, *limit; /* an event that starts below the limit has 8 bytes of its chunk to read */
    uint64_t time;
    uint64_t room_to_end; /* the depth, less the decoder's floor */
    uint64_t site_count;
} tprof2_run;

#define TPROF2_RUN_GAP_GROUPS 4

TPROF_INLINE tprof2_run tprof2_begin_run(const tprof2_decoder *decoder)
{
    /* A whole chunk of such gaps cannot double this time, so the loop needs no check for overflow. */
    bool may_run = decoder->status == TPROF_OK && decoder->restated_left == 0 && decoder->events.size >= 8 &&
                   decoder->time <= TPROF2_MAX_TIME / 2;
    const uint8_t *at = decoder->events.bytes;
    tprof2_run run = {at, may_run ? at + decoder->events.size - 7 : at, decoder->time,
                      decoder->depth - decoder->floor, decoder->site_count};
    return run;
}

TPROF_INLINE void tprof2_end_run(tprof2_decoder *decoder, const tprof2_run *run)
{
    size_t taken = run->at == decoder->events.bytes ? 0 : TPROF_CAST(size_t, run->at - decoder->events.bytes);
    decoder->events.bytes = run->at;
    decoder->events.size -= taken;
    decoder->offset += taken;
    decoder->time = run->time;
    decoder->depth = decoder->floor + run->room_to_end;
}

TPROF_INLINE uint64_t tprof2_first_bytes(uint64_t word, uint64_t count)
{
    return word & ((UINT64_C(1) << (8 * count)) - 1);
}

/* The number in the first `count` groups, 0 to 4. */
TPROF_INLINE uint64_t tprof2_join_groups(uint64_t word, uint64_t count)
{
    word = tprof2_first_bytes(word, count);
    return (word & 0x7f) | (word >> 1 & 0x3f80) | (word >> 2 & 0x1fc000) | (word >> 3 & 0xfe00000);
}

/* Takes the event in `word`, given what its ID byte says. Constant arguments leave little of this. */
TPROF_INLINE bool tprof2_run_short(tprof2_run *run, tprof2_event *event, uint64_t word, uint64_t gap_groups,
                                   uint64_t site_groups)
{
    uint64_t marks = tprof2_first_bytes(UINT64_C(0x80808080808080), gap_groups + site_groups) << 8;
    if (TPROF_UNLIKELY((word & marks) != marks))
        return false;
    if (site_groups == 0) {
        if (TPROF_UNLIKELY(run->room_to_end == 0))
            return false;
        run->room_to_end--;
        event->kind = TPROF2_ZONE_END;
        event->name.site = 0;
    } else {
        uint64_t site = tprof2_join_groups(word >> (8 + 8 * gap_groups), site_groups);
        if (TPROF_UNLIKELY(site - 1 >= run->site_count))
            return false;
        run->room_to_end++;
        event->kind = TPROF2_ZONE_START;
        event->name.site = site;
    }
    run->at += 1 + gap_groups + site_groups;
    run->time += tprof2_join_groups(word >> 8, gap_groups);
    event->time = run->time;
    return true;
}

/* Real programs repeat themselves, so a predicted branch on the ID byte beats computing the size from it. */
TPROF_INLINE bool tprof2_run_event(tprof2_run *run, tprof2_event *event)
{
    if (TPROF_UNLIKELY(run->at >= run->limit))
        return false;
    uint64_t word = tprof_load_word(run->at);
    uint64_t id_byte = word & 0xff;
    if (id_byte == 0x20)
        return tprof2_run_short(run, event, word, 1, 0);
    if (id_byte == 0x22)
        return tprof2_run_short(run, event, word, 1, 2);
    if (id_byte == 0x21)
        return tprof2_run_short(run, event, word, 1, 1);
    uint64_t gap_groups = id_byte >> TPROF_ID_BITS, id = id_byte & TPROF_ID_MASK;
    if (TPROF_UNLIKELY(gap_groups > TPROF2_RUN_GAP_GROUPS))
        return false;
    if (id == TPROF2_ZONE_END)
        return tprof2_run_short(run, event, word, gap_groups, 0);
    if (id == 1)
        return tprof2_run_short(run, event, word, gap_groups, 1);
    return id <= TPROF2_MAX_SITE_GROUPS && tprof2_run_short(run, event, word, gap_groups, id);
}

#endif
