/* The calls of a recorder on the caller's buffer. The usual ones are one routine specialised by constants,
 * which leaves all else to record_careful.c. */
#include "held_event.h"

_Static_assert((int)TPROF_INT == TPROF2_INT && (int)TPROF_UINT == TPROF2_UINT &&
                   (int)TPROF_FLOAT == TPROF2_FLOAT,
               "the versions number their types alike");

/* Encodes the held event, if there is one and its gap is short. The usual one is also of one piece, and timed
 * by the CPU's counter, which is faster than the ticks and never gets near the end of time. */
TPROF_LARGE_STEP bool settle_quickly(tprof_recorder *recorder, bool is_usual)
{
    uint64_t elapsed = recorder->held.elapsed;
    uint64_t time = is_usual ? tprof_internal_high_product(elapsed, recorder->scale.fraction)
                             : tprof_internal_scale(&recorder->scale, elapsed);
    uint64_t gap = time - recorder->time;
    if (TPROF_UNLIKELY(is_usual ? gap >= recorder->held.gap_limit
                                : gap > TPROF_MAX_SHORT_GAP || elapsed > recorder->scale.max_elapsed ||
                                      recorder->held.id == TPROF_CHECKPOINT))
        return false;
    recorder->time += gap;
    tprof_internal_release_rest(recorder, tprof_write_short_head(recorder->at, recorder->held.id, gap),
                                is_usual);
    return true;
}

TPROF_INLINE bool is_variable(unsigned ask)
{
    return ask > TPROF2_ZONE_START;
}

TPROF_LARGE_STEP void hold_event(tprof_held_event *held, uint64_t elapsed, const char *name, size_t size,
                                 unsigned ask, uint64_t value)
{
    size_t before_name = TPROF_INFO_SIZE(0) + (is_variable(ask) ? TPROF_VALUE_SIZE : ask == TPROF_ASK_NEXT);
    held->elapsed = elapsed;
    held->id = is_variable(ask)           ? TPROF_VARIABLE
               : ask == TPROF2_ZONE_START ? TPROF_ZONE_START
                                          : TPROF_ZONE_END;
    ptrdiff_t start = ask == TPROF2_ZONE_END ? 0 : -(ptrdiff_t)before_name - (ptrdiff_t)size;
    held->start = (int32_t)start;
    if (ask == TPROF2_ZONE_END)
        return;
    uint8_t *at = held->rest + TPROF_REST_END + start;
    if (ask == TPROF_ASK_NEXT)
        *at++ = TPROF_ZONE_START; /* with no gap */
    if (is_variable(ask))
        at = tprof_write_value(at, (tprof_type)(ask >> TPROF_ASK_TYPE_SHIFT), (uint32_t)value);
    tprof_copy_name(tprof_write_name_head(at, size), name, size);
}

/* This and record_unusual are apart so that the usual case needs no stack frame. */
TPROF_KEEPS_ARGUMENTS static void settle_and_hold(tprof_recorder *recorder, const char *name,
                                                  uint64_t elapsed, size_t size, unsigned ask, uint64_t value)
{
    if (!settle_quickly(recorder, false))
        tprof_internal_settle(recorder);
    hold_event(&recorder->held, elapsed, name, size, ask, value);
    recorder->held.gap_limit = size <= TPROF_NAME_STRIDE ? TPROF_MAX_SHORT_GAP + 1 : 0;
}

TPROF_INLINE bool ends_zone(unsigned ask)
{
    return ask == TPROF2_ZONE_END || ask == TPROF_ASK_NEXT;
}

TPROF_KEEPS_ARGUMENTS static void record_unusual(tprof_recorder *recorder, const char *name, unsigned ask,
                                                 size_t size, uint64_t value, bool can_be_held)
{
    tprof_internal_take_back(recorder);
    if (can_be_held && tprof_internal_may_hold(recorder) && (recorder->depth > 0 || !ends_zone(ask)) &&
        (ask == TPROF2_ZONE_END || size - 1 < TPROF_MAX_NAME)) {
        settle_and_hold(recorder, name, tprof_internal_read_clock(recorder) - recorder->origin, size, ask,
                        value);
        recorder->depth += (size_t)(ask == TPROF2_ZONE_START) - (ask == TPROF2_ZONE_END);
        recorder->zone_starts += ask == TPROF2_ZONE_START || ask == TPROF_ASK_NEXT;
        recorder->variables += is_variable(ask);
    } else {
        tprof_internal_record_carefully(recorder, name, size, ask, value);
    }
    tprof_internal_lend(recorder);
}

#ifdef TPROF_HAS_CPU_COUNTER
/* Returns false if the loan does not cover the call. */
TPROF_INLINE bool book_call(tprof_recorder *recorder, unsigned ask)
{
    if (ask == TPROF2_ZONE_END)
        return --recorder->lent_depth >= 0;
    if (TPROF_UNLIKELY(ask == TPROF_ASK_NEXT && recorder->lent_depth <= 0) ||
        TPROF_UNLIKELY(--recorder->lent_starts < 0))
        return false;
    recorder->lent_depth += ask == TPROF2_ZONE_START;
    recorder->zone_starts -= is_variable(ask);
    recorder->variables += is_variable(ask);
    return true;
}

TPROF_LARGE_STEP void record_booked(tprof_recorder *recorder, const char *name, size_t size, unsigned ask,
                                    uint64_t value)
{
    uint64_t elapsed = tprof_cpu_counter() - recorder->origin;
    if (TPROF_LIKELY(settle_quickly(recorder, true)))
        hold_event(&recorder->held, elapsed, name, size, ask, value);
    else
        settle_and_hold(recorder, name, elapsed, size, ask, value);
}
#else
#define book_call(recorder, ask) false
#define record_booked(...) (void)0
#endif

/* Where nesting is hard to predict, each branch here costs about 1% of a zone, though it is never taken. The
 * two ranges of size are apart so that the copy need not test it again. */
TPROF_LARGE_STEP void record_usual(tprof_recorder *recorder, const char *name, size_t size, unsigned ask,
                                   uint64_t value)
{
    if (TPROF_LIKELY(ask == TPROF2_ZONE_END || size - 8 <= TPROF_NAME_STRIDE - 8) &&
        TPROF_LIKELY(book_call(recorder, ask)))
        record_booked(recorder, name, size, ask, value); /* NOLINT(bugprone-branch-clone) */
    else if (size - 1 < 7 && book_call(recorder, ask))
        record_booked(recorder, name, size, ask, value);
    else
        record_unusual(recorder, name, ask, size, value, true);
}

static void begin_in_buffer(tprof_recorder *recorder, const char *name, tprof_call_site *site, size_t size)
{
    (void)site;
    record_usual(recorder, name, size, TPROF2_ZONE_START, 0);
}

static void next_in_buffer(tprof_recorder *recorder, const char *name, tprof_call_site *site, size_t size)
{
    (void)site;
    record_usual(recorder, name, size, TPROF_ASK_NEXT, 0);
}

static void end_in_buffer(tprof_recorder *recorder)
{
    record_usual(recorder, NULL, 0, TPROF2_ZONE_END, 0);
}

static size_t level_in_buffer(const tprof_recorder *recorder)
{
    return (size_t)recorder->lent_depth + recorder->depth + recorder->dropped_depth;
}

/* A scope is known by its level. */
static uint64_t begin_scope_in_buffer(tprof_recorder *recorder, const char *name, tprof_call_site *site,
                                      size_t size)
{
    begin_in_buffer(recorder, name, site, size);
    return level_in_buffer(recorder);
}

TPROF_NO_INLINE static void end_untidy_scope(tprof_recorder *recorder, uint64_t level)
{
    recorder->stray_ends += level_in_buffer(recorder) < level;
    while (level_in_buffer(recorder) >= level) {
        recorder->zones_left_open += level_in_buffer(recorder) > level;
        end_in_buffer(recorder);
    }
}

static void end_scope_in_buffer(tprof_recorder *recorder, uint64_t level)
{
    if (TPROF_LIKELY(level_in_buffer(recorder) == level))
        end_in_buffer(recorder);
    else
        end_untidy_scope(recorder, level);
}

static bool is_32_bit_value(unsigned ask, uint64_t bits)
{
    if (ask == tprof_ask_value(TPROF2_INT))
        return bits + ((uint64_t)INT32_MAX + 1) <= UINT32_MAX;
    return (ask == tprof_ask_value(TPROF2_UINT) || ask == tprof_ask_value(TPROF2_FLOAT)) &&
           bits <= UINT32_MAX;
}

static void record_in_buffer(tprof_recorder *recorder, const char *name, tprof_call_site *site, size_t size,
                             unsigned ask, uint64_t number)
{
    (void)site;
    if (is_32_bit_value(ask, number) && tprof_is_sound_name(name, size))
        record_usual(recorder, name, size, ask, number);
    else
        record_unusual(recorder, name, ask, size, number, false);
}

static bool read_clock_of_buffer(tprof_recorder *recorder, uint64_t *counter)
{
    *counter = tprof_internal_read_clock(recorder);
    return true;
}

const tprof_calls tprof_internal_buffer_calls = {.begin = begin_in_buffer,
                                                 .next = next_in_buffer,
                                                 .begin_scope = begin_scope_in_buffer,
                                                 .end = end_in_buffer,
                                                 .end_scope = end_scope_in_buffer,
                                                 .record = record_in_buffer,
                                                 .read_clock = read_clock_of_buffer,
                                                 .level = level_in_buffer};
