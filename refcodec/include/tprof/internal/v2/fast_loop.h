/* The fast loop of version 2. It knows only the short forms of valid zone starts and ends, and leaves all
 * else to the reference. Include reader2.h, not this. */
#ifndef TPROF_INTERNAL_FAST2_H
#define TPROF_INTERNAL_FAST2_H

#include "../../decoder2.h"
#include "../words.h"

/* Every field is private. */
typedef struct tprof2_run {
    const uint8_t *at, *limit; /* an event that starts below the limit has 8 bytes of its chunk to read */
    uint64_t time;
    uint64_t room_to_end; /* the depth, less the decoder's floor */
    uint64_t site_count;
} tprof2_run;

#define TPROF2_RUN_GAP_GROUPS 4

TPROF_EXTERN_INLINE tprof2_run tprof2_begin_run(const tprof2_decoder *decoder)
{
    /* A whole chunk of such gaps cannot double this time, so the loop needs no check for overflow. */
    bool may_run = decoder->status == TPROF_OK && decoder->restated_left == 0 && decoder->events.size >= 8 &&
                   decoder->time <= TPROF2_MAX_TIME / 2 && decoder->site_count <= TPROF2_MAX_TIME;
    const uint8_t *at = decoder->events.bytes;
    const uint8_t *limit = may_run ? at + decoder->events.size - 7 : at;
    tprof2_run run = {at, limit, decoder->time, decoder->depth - decoder->floor, decoder->site_count};
    return run;
}

TPROF_EXTERN_INLINE void tprof2_end_run(tprof2_decoder *decoder, const tprof2_run *run)
{
    size_t taken = run->at == decoder->events.bytes ? 0 : TPROF_CAST(size_t, run->at - decoder->events.bytes);
    decoder->events.bytes = run->at;
    decoder->events.size -= taken;
    decoder->offset += taken;
    decoder->time = run->time;
    decoder->depth = decoder->floor + run->room_to_end;
}

TPROF_EXTERN_INLINE uint64_t tprof2_first_bytes(uint64_t word, uint64_t count)
{
    return word & ((UINT64_C(1) << (8 * count)) - 1);
}

/* The number in the first `count` groups, 0 to 4. */
TPROF_EXTERN_INLINE uint64_t tprof2_join_groups(uint64_t word, uint64_t count)
{
    word = tprof2_first_bytes(word, count);
    return (word & 0x7f) | (word >> 1 & 0x3f80) | (word >> 2 & 0x1fc000) | (word >> 3 & 0xfe00000);
}

/* Takes an event of `size` bytes whose groups have their marks, if it is valid. */
TPROF_EXTERN_INLINE bool tprof2_run_take(tprof2_run *run, tprof2_event *event, uint64_t gap, bool is_start,
                                         uint64_t site, uint64_t size)
{
    if (TPROF_UNLIKELY(is_start ? site - 1 >= run->site_count : run->room_to_end == 0))
        return false;
    run->room_to_end = is_start ? run->room_to_end + 1 : run->room_to_end - 1;
    run->at += size;
    run->time += gap;
    event->time = run->time;
    event->kind = is_start ? TPROF2_ZONE_START : TPROF2_ZONE_END;
    event->name.site = site;
    return true;
}

/* With no branch on the size of the gap. */
TPROF_EXTERN_INLINE bool tprof2_run_any_size(tprof2_run *run, tprof2_event *event)
{
    uint64_t word = tprof_load_word(run->at);
    uint64_t gap_groups = (word & 0xff) >> TPROF_ID_BITS, id = word & TPROF_ID_MASK;
    uint64_t gap, site;
    if (TPROF_UNLIKELY(gap_groups > TPROF2_RUN_GAP_GROUPS || id > TPROF2_MAX_SITE_GROUPS))
        return false;
    if (TPROF_UNLIKELY(tprof2_first_bytes(~word >> 8 & UINT64_C(0x80808080808080), gap_groups + id) != 0))
        return false;
    gap = tprof2_join_groups(word >> 8, gap_groups);
    if (id == TPROF2_ZONE_END)
        return tprof2_run_take(run, event, gap, false, 0, 1 + gap_groups);
    word >>= 8 + 8 * gap_groups;
    site = id == 1 ? word & 0x7f : tprof2_join_groups(word, id);
    return tprof2_run_take(run, event, gap, true, site, 1 + gap_groups + id);
}

TPROF_EXTERN_INLINE bool tprof2_run_uneven_event(tprof2_run *run, tprof2_event *event)
{
    return TPROF_LIKELY(run->at < run->limit) && tprof2_run_any_size(run, event);
}

/* Events come fastest when their gaps have one group. Programs repeat themselves, so a predicted branch to a
 * constant size then beats computing it. A site's last group gives an unknown site if it lacks its mark. */
TPROF_EXTERN_INLINE bool tprof2_run_event(tprof2_run *run, tprof2_event *event)
{
    const uint8_t *at = run->at;
    uint64_t gap_group, low, high, id_and_mark;
    if (TPROF_UNLIKELY(at >= run->limit))
        return false;
    gap_group = at[1];
    low = at[2];
    high = at[3];
    id_and_mark = (at[0] | gap_group << 8) & 0x80ff;
    if (id_and_mark == 0x8020)
        return tprof2_run_take(run, event, gap_group - 0x80, false, 0, 2);
    if (id_and_mark == 0x8022)
        return TPROF_LIKELY(low >= 0x80) &&
               tprof2_run_take(run, event, gap_group - 0x80, true, low + (high << 7) - 0x4080, 4);
    if (TPROF_LIKELY(id_and_mark == 0x8021))
        return tprof2_run_take(run, event, gap_group - 0x80, true, low - 0x80, 3);
    return tprof2_run_any_size(run, event);
}

#endif
