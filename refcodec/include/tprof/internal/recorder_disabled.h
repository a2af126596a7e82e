/* recorder.h under TPROF_DISABLE. No argument is evaluated and nothing needs the library, yet a variable
 * that only these calls mention still counts as used. Include recorder.h, not this. */
#ifndef TPROF_RECORDER_DISABLED_H
#define TPROF_RECORDER_DISABLED_H

#define TPROF_IGNORE(...) ((void)(0 && ((void)(__VA_ARGS__), 0)))
#define TPROF_IGNORE_2(a, b) (TPROF_IGNORE(a), TPROF_IGNORE(b))
#define TPROF_IGNORE_3(a, b, c) (TPROF_IGNORE(a), TPROF_IGNORE(b), TPROF_IGNORE(c))
#define TPROF_IGNORE_4(a, b, c, d) (TPROF_IGNORE(a), TPROF_IGNORE(b), TPROF_IGNORE(c), TPROF_IGNORE(d))

#define TPROF_BEGIN TPROF_IGNORE_2
#define TPROF_END TPROF_IGNORE
#define TPROF_NEXT TPROF_IGNORE_2
#define TPROF_BEGIN_AT TPROF_IGNORE_2
#define TPROF_NEXT_AT TPROF_IGNORE_2
#define TPROF_ZONE_AT TPROF_ZONE
#define TPROF_FRAME TPROF_IGNORE
#define TPROF_SPAN_END TPROF_IGNORE_3
#define TPROF_INT_VALUE TPROF_IGNORE_3
#define TPROF_UINT_VALUE TPROF_IGNORE_3
#define TPROF_FLOAT_VALUE TPROF_IGNORE_3
#define TPROF_ADD_CHECKPOINT TPROF_IGNORE
#define TPROF_MARK TPROF_IGNORE_2
#define TPROF_NAME_THREAD TPROF_IGNORE_2

/* It stays a declaration, so that others may follow it where they must come first in a block. */
#if defined(__GNUC__) && !defined(__cplusplus)
#define TPROF_ZONE(recorder, name)                                                                           \
    __attribute__((unused)) const int TPROF_JOIN(tprof_scope_, __COUNTER__) =                                \
        (TPROF_IGNORE_2(recorder, name), 0)
#else
#define TPROF_ZONE TPROF_IGNORE_2
#endif

#define tprof_record_begin TPROF_IGNORE_3
#define tprof_record_next TPROF_IGNORE_3
#define tprof_record_begin_at TPROF_IGNORE_2
#define tprof_record_next_at TPROF_IGNORE_2
#define tprof_record_end TPROF_IGNORE
#define tprof_record_int TPROF_IGNORE_4
#define tprof_record_uint TPROF_IGNORE_4
#define tprof_record_float TPROF_IGNORE_4
#define tprof_record_int64 TPROF_IGNORE_4
#define tprof_record_uint64 TPROF_IGNORE_4
#define tprof_record_double TPROF_IGNORE_4
#define tprof_record_span TPROF_IGNORE_4
#define tprof_record_frame TPROF_IGNORE
#define tprof_record_checkpoint TPROF_IGNORE
#define tprof_record_mark TPROF_IGNORE_3
#define tprof_record_thread_name TPROF_IGNORE_3
#define tprof_recorder_reset TPROF_IGNORE

/* Calls with a result give the null recorder's. */

TPROF_EXTERN_INLINE const uint8_t *tprof_disabled_data(size_t *used)
{
    static const uint8_t nothing = 0;
    *used = 0;
    return &nothing;
}

TPROF_EXTERN_INLINE tprof_counts tprof_disabled_counts(void)
{
    tprof_counts counts = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    return counts;
}

TPROF_EXTERN_INLINE tprof_span tprof_disabled_span(void)
{
    tprof_span span = {0, false, 0, TPROF_NULL, 0, false, 0};
    return span;
}

TPROF_EXTERN_INLINE bool tprof_disabled_truth(bool truth)
{
    return truth;
}

#define tprof_system_clock tprof_disabled_clock
#define tprof_recorder_init(recorder, buffer, size, ...) TPROF_IGNORE_4(recorder, buffer, size, (__VA_ARGS__))
#define tprof_recorder_continue_in(recorder, buffer, size)                                                   \
    (TPROF_IGNORE_3(recorder, buffer, size), tprof_disabled_truth(true))
#define tprof_recorder_data(recorder, used) (TPROF_IGNORE(recorder), tprof_disabled_data(used))
#define tprof_recorder_level(recorder) (TPROF_IGNORE(recorder), TPROF_CAST(size_t, 0))
#define tprof_recorder_is_full(recorder) (TPROF_IGNORE(recorder), tprof_disabled_truth(false))
#define tprof_recorder_counts(recorder) (TPROF_IGNORE(recorder), tprof_disabled_counts())
#define tprof_span_begin(recorder) (TPROF_IGNORE(recorder), tprof_disabled_span())

#ifdef __cplusplus
#define TPROF_SPAN TPROF_IGNORE_2

extern "C++" {
struct tprof_scoped_span {
    template <typename Name> tprof_scoped_span(tprof_recorder *, const Name &)
    {
    }
};
}
#endif

#endif
