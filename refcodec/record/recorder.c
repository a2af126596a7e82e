/* The life of a recorder on the caller's buffer, and what it can tell. */
#include "held_event.h"

static uint64_t read_stopped_clock(void *context)
{
    (void)context;
    return 0;
}

/* It may also be null, or a session's handle. */
static bool has_buffer(const tprof_recorder *recorder)
{
    return tprof_is_recorder(recorder) && !recorder->calls.session_counts;
}

static void switch_buffer(tprof_recorder *recorder, void *buffer, size_t size)
{
    recorder->at = recorder->buffer = (uint8_t *)buffer;
    recorder->capacity = buffer ? size : 0;
    tprof_internal_hold_nothing(recorder);
    recorder->is_full = false;
}

static void begin_stream(tprof_recorder *recorder, void *buffer, size_t size)
{
    recorder->depth = recorder->dropped_depth = 0;
    recorder->lent_starts = recorder->lent_depth = 0;
    recorder->time = 0;
    recorder->zone_starts = recorder->variables = recorder->checkpoints = 0;
    recorder->dropped_events = recorder->stray_ends = recorder->repaired_names = 0;
    recorder->zones_left_open = recorder->narrowed_values = 0;
    recorder->origin = tprof_internal_read_clock(recorder);
    switch_buffer(recorder, buffer, size);
}

void tprof_recorder_init(tprof_recorder *recorder, void *buffer, size_t size, tprof_clock clock)
{
    if (!recorder)
        return;
    recorder->read_clock = clock.read ? clock.read : read_stopped_clock;
#ifdef TPROF_HAS_CPU_COUNTER
    if (clock.read == tprof_read_cpu_counter && clock.frequency > TPROF_TICKS_PER_SECOND)
        recorder->read_clock = NULL;
#endif
    *(tprof_rest_piece *)(recorder->held.rest + TPROF_REST_END) = (tprof_rest_piece){{0}};
    recorder->clock_context = clock.context;
    recorder->calls = tprof_internal_buffer_calls;
    recorder->scale = tprof_internal_make_scale(clock.frequency, TPROF_TICKS_PER_SECOND, TPROF_MAX_TIME);
    begin_stream(recorder, buffer, size);
}

void tprof_recorder_reset(tprof_recorder *recorder)
{
    if (!has_buffer(recorder))
        return;
    uint8_t *buffer = recorder->buffer;
    for (size_t i = 0, used = tprof_internal_used(recorder); i < used; i++)
        buffer[i] = 0;
    begin_stream(recorder, buffer, recorder->capacity);
}

const uint8_t *tprof_recorder_data(tprof_recorder *recorder, size_t *used)
{
    if (has_buffer(recorder))
        tprof_internal_settle(recorder);
    *used = has_buffer(recorder) ? tprof_internal_used(recorder) : 0;
    return has_buffer(recorder) && recorder->buffer ? recorder->buffer : (const uint8_t *)"";
}

bool tprof_recorder_continue_in(tprof_recorder *recorder, void *buffer, size_t size)
{
    if (!has_buffer(recorder))
        return !recorder;
    tprof_internal_take_back(recorder);
    if (recorder->depth * TPROF_END_RESERVE > (buffer ? size : 0))
        return false;
    tprof_internal_settle(recorder); /* the old buffer is complete, even if it is saved later */
    switch_buffer(recorder, buffer, size);
    return true;
}

size_t tprof_recorder_level(const tprof_recorder *recorder)
{
    return tprof_is_recorder(recorder) ? recorder->calls.level(recorder) : 0;
}

bool tprof_recorder_is_full(const tprof_recorder *recorder)
{
    return has_buffer(recorder) && recorder->is_full;
}

tprof_counts tprof_recorder_counts(tprof_recorder *recorder)
{
    if (!has_buffer(recorder))
        return tprof_is_recorder(recorder) ? recorder->calls.session_counts() : (tprof_counts){0};
    tprof_internal_settle(recorder); /* the held event may need a checkpoint */
    tprof_internal_take_back(recorder);
    return (tprof_counts){.zone_starts = recorder->zone_starts,
                          .zone_ends = recorder->zone_starts - recorder->depth,
                          .infos = recorder->zone_starts + recorder->variables,
                          .variables = recorder->variables,
                          .checkpoints = recorder->checkpoints,
                          .dropped_events = recorder->dropped_events,
                          .stray_ends = recorder->stray_ends,
                          .repaired_names = recorder->repaired_names,
                          .zones_left_open = recorder->zones_left_open,
                          .narrowed_values = recorder->narrowed_values};
}
