/* The recorder's careful path: names to repair, stray ends and the last bytes of the buffer. */
#include "recorder_steps.h"

static size_t repair_name(tprof_recorder *recorder, const char **name, size_t size, size_t limit)
{
    tprof2_text text = {(const uint8_t *)*name, size};
    recorder->repaired_names += tprof_repair_name(&text, limit);
    *name = (const char *)text.bytes;
    return text.size;
}

static void drop_request(tprof_recorder *recorder, uint8_t ask)
{
    unsigned events = ask == TPROF_ASK_INSTANT                              ? 3
                      : ask == TPROF_ASK_BEGIN || ask == TPROF_ASK_VARIABLE ? 2
                                                                            : 1;
    TPROF_PUBLISH(recorder->dropped_events, recorder->dropped_events + events);
    recorder->is_full = true;
    recorder->dropped_depth += ask == TPROF_ASK_BEGIN;
    recorder->dropped_depth -= ask == TPROF_ASK_END;
    tprof_internal_update_fast_limit(recorder);
}

/* The bytes are staged, so that a request that does not fit leaves no trace. */
static void append_or_drop(tprof_recorder *recorder, const tprof_request *request)
{
    uint8_t ask = (uint8_t)request->what, staged[TPROF_REQUEST_ROOM];
    uint64_t time = recorder->time, checkpoints = recorder->checkpoints;
    size_t size =
        (size_t)(tprof_internal_write_request(staged, request, &recorder->scale, &time, &checkpoints) -
                 staged);
    size_t reserve = ask == TPROF_ASK_BEGIN ? recorder->end_reserve : 0;
    if (ask != TPROF_ASK_END && size + reserve > tprof_internal_room(recorder)) {
        drop_request(recorder, ask);
        return;
    }
    uint8_t *at = recorder->buffer + recorder->used;
    for (size_t i = 0; i < size; i++)
        at[i] = staged[i];
    TPROF_PUBLISH(recorder->used, recorder->used + size);
    recorder->time = time;
    recorder->checkpoints = checkpoints;
    tprof_internal_count_request(recorder, ask);
}

/* Answers whether it read the clock, into the request's counter. */
static bool end_carefully(tprof_recorder *recorder, tprof_request *request)
{
    if (recorder->dropped_depth > 0) {
        drop_request(recorder, TPROF_ASK_END);
        return false;
    }
    if (recorder->depth == 0) {
        recorder->stray_ends++;
        return false;
    }
    request->counter = tprof_internal_read_clock(recorder);
    request->what = TPROF_ASK_END;
    append_or_drop(recorder, request);
    return true;
}

/* Answers false if the request is sure not to fit, which spares a full recorder the clock. */
static bool prepare_request(tprof_recorder *recorder, tprof_request *request, const char *name, size_t size,
                            uint64_t what)
{
    if (recorder->dropped_depth > 0)
        return false;
    request->what = what;
    if (what == TPROF_ASK_CHECKPOINT)
        return true;
    size = repair_name(recorder, &name, size, TPROF_MAX_NAME);
    size_t reserve = what == TPROF_ASK_BEGIN ? recorder->end_reserve : 0;
    if (1 + TPROF_INFO_SIZE(size) + reserve > tprof_internal_room(recorder))
        return false;
    request->what |= size << 8;
    return tprof_internal_keep_name(request, (const uint8_t *)name, size);
}

/* Lets a session trade the buffer for an empty one. Answers false if it wants only ends recorded. */
static bool ask_for_room(tprof_recorder *recorder)
{
    if (!recorder->make_room || recorder->dropped_depth > 0 ||
        tprof_internal_room(recorder) > TPROF_FAST_ROOM)
        return true;
    bool may_record = recorder->make_room(recorder);
    tprof_internal_settle(recorder); /* it may have called the program's allocator, and that may record */
    return may_record;
}

void tprof_internal_record_carefully(tprof_recorder *recorder, const char *name, size_t size, uint64_t what)
{
    tprof_internal_settle(recorder);
    bool may_record = ask_for_room(recorder);
    tprof_request request;
    bool has_counter = (what == TPROF_ASK_END || what == TPROF_ASK_NEXT) && end_carefully(recorder, &request);
    if (what == TPROF_ASK_END)
        return;
    if (what == TPROF_ASK_NEXT)
        what = TPROF_ASK_BEGIN;
    if (!may_record || !prepare_request(recorder, &request, name, size, what)) {
        drop_request(recorder, (uint8_t)what);
        return;
    }
    if (!has_counter)
        request.counter = tprof_internal_read_clock(recorder);
    append_or_drop(recorder, &request);
}

static void record_instant(tprof_recorder *recorder, const char *prefix, size_t prefix_size, const char *name,
                           size_t size)
{
    if (!recorder)
        return;
    char joined[TPROF_MAX_NAME];
    size = prefix_size + repair_name(recorder, &name, size, TPROF_MAX_NAME - prefix_size);
    for (size_t i = 0; i < size; i++)
        joined[i] = *(i < prefix_size ? &prefix[i] : &name[i - prefix_size]);
    tprof_internal_record_carefully(recorder, joined, size, TPROF_ASK_INSTANT);
}

void tprof_record_mark(tprof_recorder *recorder, const char *name, size_t size)
{
    record_instant(recorder, TPROF_MARK_PREFIX, sizeof TPROF_MARK_PREFIX - 1, name, size);
}

void tprof_record_thread_name(tprof_recorder *recorder, const char *name, size_t size)
{
    record_instant(recorder, TPROF_THREAD_NAME_PREFIX, sizeof TPROF_THREAD_NAME_PREFIX - 1, name, size);
}
