/* The recorder's careful path, through the reference encoder: the rarer kinds of event, names to repair,
 * stray ends and the last bytes of the buffer. */
#include "held_event.h"

/* The time of any reading, kept between `earliest` and TPROF_MAX_TIME. */
static uint64_t time_of_reading(const tprof_recorder *recorder, uint64_t counter, uint64_t earliest)
{
    uint64_t elapsed = counter - recorder->origin;
    if (elapsed > recorder->scale.max_elapsed)
        return elapsed > INT64_MAX ? earliest : TPROF_MAX_TIME;
    uint64_t time = tprof_internal_scale(&recorder->scale, elapsed);
    return time < earliest ? earliest : time;
}

void tprof_internal_settle(tprof_recorder *recorder)
{
    if (recorder->held.id == TPROF_CHECKPOINT)
        return;
    uint64_t time = time_of_reading(recorder, recorder->origin + recorder->held.elapsed, recorder->time);
    uint64_t gap = time - recorder->time;
    uint8_t *at = recorder->at;
    if (gap > TPROF_MAX_GAP) {
        at = tprof_write_checkpoint(at, time);
        recorder->checkpoints++;
        gap = 0;
    }
    tprof_internal_release_rest(recorder, tprof_write_head(at, (tprof_event_id)recorder->held.id, gap),
                                false);
    recorder->time = time;
    tprof_internal_hold_nothing(recorder);
}

static unsigned variables_of(const tprof2_event *event)
{
    return event->kind == TPROF2_SPAN ? 1 + (event->number >= TPROF_NS_PER_SECOND)
                                      : event->kind == TPROF2_VALUE;
}

static bool is_reserved_zone(tprof2_kind kind)
{
    return kind == TPROF2_SPAN || kind == TPROF2_MARK || kind == TPROF2_FRAME || kind == TPROF2_THREAD_NAME;
}

static void drop_event(tprof_recorder *recorder, const tprof2_event *event)
{
    unsigned unnamed = event->kind == TPROF2_ZONE_END || event->kind == TPROF2_HEARTBEAT;
    unsigned named = (event->kind == TPROF2_ZONE_START) + variables_of(event);
    recorder->dropped_events += unnamed + 2 * named + 3 * is_reserved_zone(event->kind);
    recorder->is_full = true;
    recorder->dropped_depth += event->kind == TPROF2_ZONE_START;
    recorder->dropped_depth -= event->kind == TPROF2_ZONE_END;
}

/* The bytes are staged, so that an event that does not fit leaves no trace. */
static void append_or_drop(tprof_recorder *recorder, uint64_t time, const tprof2_event *event)
{
    uint8_t staged[TPROF_NARROWED_ROOM];
    tprof_encoder encoder;
    tprof_encoder_init(&encoder, staged, sizeof staged);
    encoder.time = recorder->time;
    encoder.depth = recorder->depth;
    tprof_narrowing done = tprof_encode_narrowed(&encoder, time, event);
    recorder->repaired_names += done.has_repaired_name;
    size_t reserve = event->kind == TPROF2_ZONE_START ? TPROF_END_RESERVE : 0;
    if (event->kind != TPROF2_ZONE_END && encoder.used + reserve > tprof_internal_free_room(recorder)) {
        drop_event(recorder, event);
        return;
    }
    for (size_t i = 0; i < encoder.used; i++)
        *recorder->at++ = staged[i];
    recorder->time = time;
    recorder->depth = (size_t)encoder.depth;
    recorder->zone_starts += event->kind == TPROF2_ZONE_START || is_reserved_zone(event->kind);
    recorder->variables += variables_of(event);
    recorder->checkpoints += staged[0] == TPROF_CHECKPOINT;
    recorder->narrowed_values += done.has_narrowed_value;
}

/* Returns whether it read the clock. */
static bool end_carefully(tprof_recorder *recorder)
{
    static const tprof2_event end = {.kind = TPROF2_ZONE_END};
    if (recorder->dropped_depth > 0) {
        drop_event(recorder, &end);
        return false;
    }
    if (recorder->depth == 0) {
        recorder->stray_ends++;
        return false;
    }
    append_or_drop(recorder, time_of_reading(recorder, tprof_internal_read_clock(recorder), recorder->time),
                   &end);
    return true;
}

void tprof_internal_record_carefully(tprof_recorder *recorder, const char *name, size_t size, unsigned ask,
                                     uint64_t number)
{
    tprof_internal_settle(recorder);
    bool has_time = (ask == TPROF2_ZONE_END || ask == TPROF_ASK_NEXT) && end_carefully(recorder);
    if (ask == TPROF2_ZONE_END)
        return;
    tprof2_event event = tprof_event_asked(ask == TPROF_ASK_NEXT ? TPROF2_ZONE_START : ask, 0);
    event.name.text = (tprof2_text){(const uint8_t *)name, size};

    /* A full recorder is spared the clock. */
    size_t least_size = event.kind == TPROF2_ZONE_START ? TPROF_END_RESERVE : TPROF_CHECKPOINT_SIZE;
    if (recorder->dropped_depth > 0 || tprof_internal_free_room(recorder) < least_size) {
        drop_event(recorder, &event);
        return;
    }
    uint64_t time = recorder->time;
    if (!has_time)
        time = time_of_reading(recorder, tprof_internal_read_clock(recorder), time);
    event.number = number;
    if (event.kind == TPROF2_SPAN) {
        uint64_t start = time_of_reading(recorder, number, 0);
        event.number = start < time ? (time - start) * TPROF_NS_PER_TICK : 0;
    }
    append_or_drop(recorder, time, &event);
}
