/* A recorder's life and what it can tell. The recording calls are in record_fast.c. */
#include "recorder_steps.h"

static uint64_t read_stopped_clock(void *context)
{
    (void)context;
    return 0;
}

void tprof_internal_switch_buffer(tprof_recorder *recorder, void *buffer, size_t size)
{
    recorder->buffer = (uint8_t *)buffer;
    recorder->capacity = buffer ? size : 0;
    recorder->used = 0;
    recorder->held_at = SIZE_MAX;
    recorder->is_full = false;
    tprof_internal_update_fast_limit(recorder);
}

static void begin_stream(tprof_recorder *recorder, void *buffer, size_t size)
{
    recorder->depth = recorder->dropped_depth = 0;
    recorder->time = 0;
    recorder->zone_starts = recorder->variables = recorder->checkpoints = 0;
    recorder->dropped_events = recorder->stray_ends = recorder->repaired_names = 0;
    tprof_internal_switch_buffer(recorder, buffer, size);
    recorder->scale.origin = tprof_internal_read_clock(recorder);
}

void tprof_recorder_init(tprof_recorder *recorder, void *buffer, size_t size, tprof_clock clock)
{
    if (!recorder)
        return;
    recorder->read_clock = clock.read ? clock.read : read_stopped_clock;
#ifdef TPROF_HAS_CPU_COUNTER
    if (clock.read == tprof_read_cpu_counter)
        recorder->read_clock = NULL;
#endif
    recorder->clock_context = clock.context;
    recorder->end_reserve = TPROF_END_RESERVE;
    recorder->make_room = NULL;
    tprof_internal_init_scale(&recorder->scale, clock.frequency, 0);
    begin_stream(recorder, buffer, size);
}

void tprof_recorder_reset(tprof_recorder *recorder)
{
    if (!recorder || recorder->make_room)
        return;
    uint8_t *buffer = recorder->buffer;
    for (size_t i = 0, used = recorder->used; i < used; i++)
        buffer[i] = 0;
    begin_stream(recorder, buffer, recorder->capacity);
}

const uint8_t *tprof_recorder_data(tprof_recorder *recorder, size_t *used)
{
    *used = recorder ? tprof_internal_settle(recorder) : 0;
    return recorder && recorder->buffer ? recorder->buffer : (const uint8_t *)"";
}

bool tprof_recorder_continue_in(tprof_recorder *recorder, void *buffer, size_t size)
{
    if (!recorder)
        return true;
    if (recorder->make_room || recorder->depth * TPROF_END_RESERVE > (buffer ? size : 0))
        return false;
    size_t used = 0;
    tprof_recorder_data(recorder, &used); /* the old buffer is complete, even if it is saved later */
    tprof_internal_switch_buffer(recorder, buffer, size);
    return true;
}

size_t tprof_recorder_level(const tprof_recorder *recorder)
{
    return recorder ? recorder->depth + recorder->dropped_depth : 0;
}

bool tprof_recorder_is_full(const tprof_recorder *recorder)
{
    return recorder && recorder->is_full;
}

tprof_counts tprof_recorder_counts(tprof_recorder *recorder)
{
    size_t used = 0;
    tprof_recorder_data(recorder, &used); /* the held request may need a checkpoint */
    tprof_counts counts;
    counts.zone_starts = recorder ? recorder->zone_starts : 0;
    counts.zone_ends = recorder ? recorder->zone_starts - recorder->depth : 0;
    counts.variables = recorder ? recorder->variables : 0;
    counts.infos = counts.zone_starts + counts.variables;
    counts.checkpoints = recorder ? recorder->checkpoints : 0;
    counts.dropped_events = recorder ? recorder->dropped_events : 0;
    counts.stray_ends = recorder ? recorder->stray_ends : 0;
    counts.repaired_names = recorder ? recorder->repaired_names : 0;
    return counts;
}
