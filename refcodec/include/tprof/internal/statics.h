/* The statics that the recording macros need. C forbids them to an inline function with external linkage,
 * because each source file would get a copy. Ours do no harm when copied. GCC has no switch for that warning
 * but to call this a system header, so nothing else belongs here. Include recorder.h, not this. */
#ifndef TPROF_STATICS_H
#define TPROF_STATICS_H

#include "recorder_state.h"

#ifdef TPROF_INLINES_ARE_EXTERN
#pragma GCC system_header
#endif

#ifdef __clang__
#define TPROF_ALLOW_STATIC(...)                                                                              \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wstatic-local-in-inline\"")        \
        __VA_ARGS__ _Pragma("clang diagnostic pop")
#else
#define TPROF_ALLOW_STATIC(...) __VA_ARGS__
#endif

/* Without the word `struct`, GCC would place the declaration on the caller's line, and warn there. */
#define TPROF_STATIC_SITE(spelling, file, line)                                                              \
    __extension__({                                                                                          \
        TPROF_ALLOW_STATIC(static struct tprof_call_site tprof_place = {0, spelling, file, line};)           \
        &tprof_place;                                                                                        \
    })

/* For a name that is copied each time. Nothing changes it, but on some 32-bit CPUs an atomic load also
 * writes. Without an operating system, the library has no writable data. */
TPROF_EXTERN_INLINE tprof_call_site *tprof_site_of_copies(void)
{
#if __STDC_HOSTED__
    static tprof_call_site site = {TPROF_SITE_OF_COPIES, TPROF_NULL, TPROF_NULL, 0};
    return &site;
#else
    static const tprof_call_site site = {TPROF_SITE_OF_COPIES, TPROF_NULL, TPROF_NULL, 0};
    union {
        const tprof_call_site *constant;
        tprof_call_site *any;
    } pun = {&site};
    return pun.any;
#endif
}

/* After a goto or a case that skips a variable, GCC would still run its cleanup, on garbage. It does refuse a
 * jump past a type of variable size, as Clang and C++ refuse both. -Wvla is another warning to keep out. */
#if defined(TPROF_INLINES_ARE_EXTERN) && !defined(__clang__)
#define TPROF_FORBID_JUMPS_PAST(variable)                                                                    \
    __extension__ typedef struct {                                                                           \
        char tprof_any[((void)0, 1)];                                                                        \
    } tprof_put_braces_around_##variable __attribute__((unused));
#else
#define TPROF_FORBID_JUMPS_PAST(variable)
#endif

/* Where this source file finds the result of tprof_thread. Each file asks the library for the place, so that
 * it exports no variable that two copies of it might share. */
#define TPROF_RESULT_UNKNOWN 0
#define TPROF_RESULT_NONE 2 /* with 1, a compiler would compare twice to tell these from a handle */

TPROF_EXTERN_INLINE const uintptr_t **tprof_place_of_result(void)
{
    static const uintptr_t unknown = TPROF_RESULT_UNKNOWN;
    static const uintptr_t *place = &unknown;
    return &place;
}

#ifdef TPROF_DISABLE
TPROF_INLINE uint64_t tprof_disabled_read(void *context)
{
    (void)context;
    return 0;
}

TPROF_EXTERN_INLINE tprof_clock tprof_disabled_clock(void)
{
    tprof_clock clock = {tprof_disabled_read, TPROF_NULL, TPROF_TICKS_PER_SECOND};
    return clock;
}
#endif

#endif
