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
    uint64_t elapsed = recorder->held.counter - recorder->origin;
    uint64_t time = is_usual ? tprof_internal_high_product(elapsed, recorder->scale.fraction)
                             : tprof_internal_scale(&recorder->scale, elapsed);
    uint64_t gap = time - recorder->time;
    size_t size_as_gap =
        recorder->held.size + (TPROF_MAX_SHORT_GAP - sizeof(tprof_rest_piece)); /* saves a branch */
    if (TPROF_UNLIKELY(is_usual ? (gap | size_as_gap) > TPROF_MAX_SHORT_GAP
                                : gap > TPROF_MAX_SHORT_GAP || elapsed > recorder->scale.max_elapsed))
        return false;
    recorder->time = time;
    tprof_internal_release_rest(
        recorder, tprof_write_short_head(recorder->buffer + recorder->used, recorder->held.id, gap),
        is_usual);
    return true;
}

TPROF_LARGE_STEP void hold_event(tprof_recorder *recorder, uint64_t counter, const char *name, size_t size,
                                 unsigned ask, uint64_t value)
{
    tprof_held_event *held = &recorder->held;
    bool is_variable = ask > TPROF2_ZONE_START;
    held->counter = counter;
    held->id = is_variable ? TPROF_VARIABLE : ask == TPROF2_ZONE_START ? TPROF_ZONE_START : TPROF_ZONE_END;
    held->size = ask == TPROF2_ZONE_END
                     ? 0
                     : TPROF_INFO_SIZE(size) + (is_variable ? TPROF_VALUE_SIZE : ask == TPROF_ASK_NEXT);
    tprof_rest_piece *last = (tprof_rest_piece *)held->rest;
    if (TPROF_UNLIKELY(held->size > sizeof *last))
        last += (held->size - 1) / sizeof *last;
    *last = (tprof_rest_piece){{0}};

    uint8_t *at = held->rest;
    if (ask == TPROF_ASK_NEXT)
        at = tprof_write_short_head(at, TPROF_ZONE_START, 0);
    if (is_variable)
        at = tprof_write_value(at, (tprof_type)(ask >> TPROF_ASK_TYPE_SHIFT), (uint32_t)value);
    if (ask != TPROF2_ZONE_END)
        tprof_copy_name(tprof_write_name_head(at, size), name, size);

    recorder->depth += ask == TPROF2_ZONE_START;
    recorder->depth -= ask == TPROF2_ZONE_END;
    recorder->zone_starts += ask == TPROF2_ZONE_START || ask == TPROF_ASK_NEXT;
    recorder->variables += is_variable;
}

/* This and record_unusual are apart so that the usual case needs no stack frame. */
TPROF_NO_INLINE static void settle_and_hold(tprof_recorder *recorder, const char *name, size_t size,
                                            unsigned ask, uint64_t value, uint64_t counter)
{
    if (!settle_quickly(recorder, false))
        tprof_internal_settle(recorder);
    hold_event(recorder, counter, name, size, ask, value);
}

TPROF_INLINE bool may_hold(const tprof_recorder *recorder, size_t size, unsigned ask, size_t limit,
                           size_t longest_name)
{
    return TPROF_LIKELY(recorder->used + recorder->depth * TPROF_END_RESERVE < limit) &&
           TPROF_LIKELY(recorder->depth > 0 || (ask != TPROF2_ZONE_END && ask != TPROF_ASK_NEXT)) &&
           TPROF_LIKELY(ask == TPROF2_ZONE_END || size - 1 < longest_name);
}

TPROF_NO_INLINE static void record_unusual(tprof_recorder *recorder, const char *name, size_t size,
                                           unsigned ask, uint64_t value)
{
    if (may_hold(recorder, size, ask, recorder->fast_limit, TPROF_MAX_NAME))
        settle_and_hold(recorder, name, size, ask, value, tprof_internal_read_clock(recorder));
    else
        tprof_internal_record_carefully(recorder, name, size, ask, value);
}

/* Where nesting is hard to predict, each branch here costs about 1% of a zone, though it is never taken. */
TPROF_LARGE_STEP void record_usual(tprof_recorder *recorder, const char *name, size_t size, unsigned ask,
                                   uint64_t value)
{
#ifdef TPROF_HAS_CPU_COUNTER
    if (may_hold(recorder, size, ask, recorder->cpu_limit, TPROF_NAME_STRIDE)) {
        uint64_t counter = tprof_cpu_counter();
        if (TPROF_LIKELY(settle_quickly(recorder, true)))
            hold_event(recorder, counter, name, size, ask, value);
        else
            settle_and_hold(recorder, name, size, ask, value, counter);
        return;
    }
#endif
    record_unusual(recorder, name, size, ask, value);
}

static void begin_in_buffer(tprof_recorder *recorder, const char *name, size_t size, tprof_call_site *site)
{
    (void)site;
    record_usual(recorder, name, size, TPROF2_ZONE_START, 0);
}

static void next_in_buffer(tprof_recorder *recorder, const char *name, size_t size, tprof_call_site *site)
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
    return recorder->depth + recorder->dropped_depth;
}

/* A scope is known by its level. */
static uint64_t begin_scope_in_buffer(tprof_recorder *recorder, const char *name, size_t size,
                                      tprof_call_site *site)
{
    begin_in_buffer(recorder, name, size, site);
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

static void record_in_buffer(tprof_recorder *recorder, const char *name, size_t size, tprof_call_site *site,
                             unsigned ask, uint64_t number)
{
    (void)site;
    if (is_32_bit_value(ask, number) && tprof_is_sound_name(name, size))
        record_usual(recorder, name, size, ask, number);
    else
        tprof_internal_record_carefully(recorder, name, size, ask, number);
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
