/* The recording calls as functions, for either kind of recorder. */
#include "name_copy.h"

#include <tprof/recorder.h>

static void record_sized(tprof_recorder *recorder, const char *name, size_t size, unsigned ask,
                         uint64_t number)
{
    if (tprof_is_recorder(recorder))
        recorder->calls.record(recorder, name, tprof_site_of_copies(), size, ask, number);
}

void tprof_record_begin(tprof_recorder *recorder, const char *name, size_t size)
{
    if (tprof_is_recorder(recorder) && tprof_is_sound_name(name, size))
        recorder->calls.begin(recorder, name, tprof_site_of_copies(), size);
    else
        record_sized(recorder, name, size, TPROF2_ZONE_START, 0);
}

void tprof_record_next(tprof_recorder *recorder, const char *name, size_t size)
{
    if (tprof_is_recorder(recorder) && tprof_is_sound_name(name, size))
        recorder->calls.next(recorder, name, tprof_site_of_copies(), size);
    else
        record_sized(recorder, name, size, TPROF_ASK_NEXT, 0);
}

void tprof_record_begin_at(tprof_recorder *recorder, tprof_site *site)
{
    TPROF_BEGIN_AT(recorder, site);
}

void tprof_record_next_at(tprof_recorder *recorder, tprof_site *site)
{
    TPROF_NEXT_AT(recorder, site);
}

void tprof_record_end(tprof_recorder *recorder)
{
    tprof_inline_end(recorder);
}

void tprof_record_int(tprof_recorder *recorder, const char *name, size_t size, int32_t value)
{
    tprof_record_int64(recorder, name, size, value);
}

void tprof_record_uint(tprof_recorder *recorder, const char *name, size_t size, uint32_t value)
{
    tprof_record_uint64(recorder, name, size, value);
}

void tprof_record_float(tprof_recorder *recorder, const char *name, size_t size, float value)
{
    record_sized(recorder, name, size, tprof_ask_value(TPROF2_FLOAT), tprof_bits_of_float(value));
}

void tprof_record_int64(tprof_recorder *recorder, const char *name, size_t size, int64_t value)
{
    record_sized(recorder, name, size, tprof_ask_value(TPROF2_INT), (uint64_t)value);
}

void tprof_record_uint64(tprof_recorder *recorder, const char *name, size_t size, uint64_t value)
{
    record_sized(recorder, name, size, tprof_ask_value(TPROF2_UINT), value);
}

void tprof_record_double(tprof_recorder *recorder, const char *name, size_t size, double value)
{
    record_sized(recorder, name, size, tprof_ask_value(TPROF2_DOUBLE), tprof_bits_of_double(value));
}

tprof_span tprof_span_begin(tprof_recorder *recorder)
{
    tprof_span span = {.has_begun = false};
    span.has_begun = tprof_is_recorder(recorder) && recorder->calls.read_clock(recorder, &span.start);
    return span;
}

void tprof_record_span(tprof_recorder *recorder, const char *name, size_t size, tprof_span span)
{
    if (span.has_begun)
        record_sized(recorder, name, size, TPROF2_SPAN, span.start);
}

void tprof_record_frame(tprof_recorder *recorder)
{
    record_sized(recorder, NULL, 0, TPROF2_FRAME, 0);
}

void tprof_record_checkpoint(tprof_recorder *recorder)
{
    record_sized(recorder, NULL, 0, TPROF2_HEARTBEAT, 0);
}

void tprof_record_mark(tprof_recorder *recorder, const char *name, size_t size)
{
    record_sized(recorder, name, size, TPROF2_MARK, 0);
}

void tprof_record_thread_name(tprof_recorder *recorder, const char *name, size_t size)
{
    record_sized(recorder, name, size, TPROF2_THREAD_NAME, 0);
}
