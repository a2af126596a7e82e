/* The fast loop: the one place outside the reference where version 1's events are parsed.
 *
 * It takes only the usual events, in their canonical form: a ZoneStart or ZoneEnd with a gap of up to
 * three groups, and an Info with none. For anything else, valid or not, a step returns false and leaves
 * the run as it was, and the caller asks the reference. So it never decides an error.
 *
 * Each size has a branch of its own. Real programs repeat themselves, so the processor predicts those,
 * and need not wait for one event's bytes to find the next. */
#ifndef TPROF_FAST_LOOP_H
#define TPROF_FAST_LOOP_H

#include "../format.h"

/* Private. */
typedef struct tprof_run {
    const uint8_t *at;
    const uint8_t *limit; /* from tprof_run_limit */
    uint64_t time;
} tprof_run;

/* A step that starts before the limit stays within the `size` bytes, and cannot overflow the time. */
TPROF_INLINE const uint8_t *tprof_run_limit(const uint8_t *at, size_t size, uint64_t time)
{
    const size_t margin = 8;                  /* for a zone event and the head of its name */
    const unsigned most_gap_bits_a_byte = 19; /* three groups in four bytes */
    uint64_t in_time = (TPROF_MAX_TIME - time) >> most_gap_bits_a_byte;
    size_t safe = in_time < size ? (size_t)in_time : size;
    return safe > margin ? at + (safe - margin) : at;
}

#define TPROF_ID_BYTE(id, count) ((size_t)(id) | (size_t)(count) << TPROF_ID_BITS)

/* Takes the event at `run->at` if it is a ZoneStart or ZoneEnd with `count` groups, a constant. */
TPROF_INLINE bool tprof_take_zone_event(tprof_run *run, size_t id_byte, unsigned count, tprof_event *event)
{
    const uint8_t *at = run->at;
    if (id_byte - TPROF_ID_BYTE(TPROF_ZONE_START, count) > 1)
        return false;
    uint64_t gap = 0;
    for (unsigned i = count; i > 0; i--) {
        if (TPROF_UNLIKELY(at[i] < (i == count ? 0x81 : 0x80)))
            return false;
        gap = gap << 7 | ((uint64_t)at[i] - 0x80);
    }
    event->id = (tprof_event_id)(id_byte - TPROF_ID_BYTE(0, count));
    event->gap_groups = count;
    event->gap = gap;
    event->time = run->time += gap;
    event->size = 1 + count;
    run->at = at + 1 + count;
    return true;
}

TPROF_INLINE bool tprof_take_zone_event_with_gap(tprof_run *run, size_t id_byte, tprof_event *event)
{
    return TPROF_LIKELY(tprof_take_zone_event(run, id_byte, 1, event)) ||
           tprof_take_zone_event(run, id_byte, 2, event) || tprof_take_zone_event(run, id_byte, 3, event);
}

/* Takes the length and the text of the gapless Info at `run->at`. */
TPROF_INLINE bool tprof_take_info_text(tprof_run *run, tprof_event *event)
{
    size_t length = run->at[1];
    if (TPROF_UNLIKELY((ptrdiff_t)length > run->limit - run->at))
        return false;
    event->text = run->at + 2;
    event->text_size = length;
    run->at = event->text + length;
    return true;
}

/* One event, all but its offset. */
TPROF_INLINE bool tprof_run_event(tprof_run *run, tprof_event *event)
{
    if (TPROF_UNLIKELY(run->at >= run->limit))
        return false;
    size_t id_byte = run->at[0];
    if (id_byte > TPROF_INFO)
        return tprof_take_zone_event_with_gap(run, id_byte, event);
    if (id_byte != TPROF_INFO)
        return TPROF_LIKELY(tprof_take_zone_event(run, id_byte, 0, event));
    if (!tprof_take_info_text(run, event))
        return false;
    event->id = TPROF_INFO;
    event->gap_groups = 0;
    event->gap = 0;
    event->time = run->time;
    event->size = 2 + event->text_size;
    return true;
}

/* A ZoneEnd, or a ZoneStart with its name. */
TPROF_INLINE bool tprof_run_named(tprof_run *run, tprof_event *event)
{
    if (TPROF_UNLIKELY(run->at >= run->limit))
        return false;
    tprof_run next = *run;
    size_t id_byte = next.at[0];
    if (!tprof_take_zone_event(&next, id_byte, 0, event) &&
        TPROF_UNLIKELY(!tprof_take_zone_event_with_gap(&next, id_byte, event)))
        return false;
    event->text = NULL;
    event->text_size = 0;
    if (event->id == TPROF_ZONE_START &&
        TPROF_UNLIKELY(next.at[0] != TPROF_INFO || !tprof_take_info_text(&next, event)))
        return false;
    *run = next;
    return true;
}

#endif
