/* The recording calls. Each is one routine specialised by constants, and leaves all that is unusual to
 * record_careful.c. */
#include "recorder_steps.h"

typedef enum name_kind { NO_NAME, C_STRING, ANY_BYTES } name_kind;

TPROF_INLINE bool may_record_fast(const tprof_recorder *recorder, uint8_t ask, name_kind kind,
                                  const char *name, size_t size)
{
    bool ends_zone = ask == TPROF_ASK_END || ask == TPROF_ASK_NEXT;
    return recorder->used + recorder->depth * TPROF_END_RESERVE < recorder->fast_limit &&
           (!ends_zone || recorder->depth > 0) && (kind == NO_NAME || size - 1 < TPROF_MAX_NAME) &&
           (kind != ANY_BYTES || name);
}

/* Settling moves `used` past `held_at`, and `held_at` is stored last. So another thread that copies the
 * request between loading those two, and finds them equal, has a whole one. */
TPROF_LARGE_STEP void record_request(tprof_recorder *recorder, uint8_t ask, uint64_t value, name_kind kind,
                                     const char *name, size_t size)
{
    if (TPROF_UNLIKELY(!recorder))
        return;
    if (TPROF_LIKELY(may_record_fast(recorder, ask, kind, name, size))) {
        uint64_t counter = tprof_internal_read_clock(recorder);
        size_t used = tprof_internal_settle(recorder);
        if (kind == NO_NAME ||
            TPROF_LIKELY(tprof_internal_keep_name(&recorder->held, (const uint8_t *)name, size)) ||
            kind == C_STRING) {
            TPROF_PUBLISH(recorder->held.counter, counter);
            TPROF_PUBLISH(recorder->held.what, ask | size << 8 | value);
            TPROF_PUBLISH(recorder->held_at, used);
            tprof_internal_count_request(recorder, ask);
            return;
        }
    }
    tprof_internal_record_carefully(recorder, name, size, ask | value);
}

void tprof_record_begin(tprof_recorder *recorder, const char *name, size_t size)
{
    record_request(recorder, TPROF_ASK_BEGIN, 0, ANY_BYTES, name, size);
}

void tprof_record_begin_string(tprof_recorder *recorder, const char *name, size_t length)
{
    record_request(recorder, TPROF_ASK_BEGIN, 0, C_STRING, name, length);
}

void tprof_record_next(tprof_recorder *recorder, const char *name, size_t size)
{
    record_request(recorder, TPROF_ASK_NEXT, 0, ANY_BYTES, name, size);
}

void tprof_record_next_string(tprof_recorder *recorder, const char *name, size_t length)
{
    record_request(recorder, TPROF_ASK_NEXT, 0, C_STRING, name, length);
}

void tprof_record_end(tprof_recorder *recorder)
{
    record_request(recorder, TPROF_ASK_END, 0, NO_NAME, NULL, 0);
}

void tprof_record_checkpoint(tprof_recorder *recorder)
{
    record_request(recorder, TPROF_ASK_CHECKPOINT, 0, NO_NAME, NULL, 0);
}

static void record_variable(tprof_recorder *recorder, const char *name, size_t size, tprof_type type,
                            uint32_t bits)
{
    record_request(recorder, TPROF_ASK_VARIABLE, (uint64_t)type << 16 | (uint64_t)bits << 32, ANY_BYTES, name,
                   size);
}

void tprof_record_int(tprof_recorder *recorder, const char *name, size_t size, int32_t value)
{
    record_variable(recorder, name, size, TPROF_INT, (uint32_t)value);
}

void tprof_record_uint(tprof_recorder *recorder, const char *name, size_t size, uint32_t value)
{
    record_variable(recorder, name, size, TPROF_UINT, value);
}

void tprof_record_float(tprof_recorder *recorder, const char *name, size_t size, float value)
{
    union {
        float value;
        uint32_t bits;
    } pun = {value};
    record_variable(recorder, name, size, TPROF_FLOAT, pun.bits);
}
