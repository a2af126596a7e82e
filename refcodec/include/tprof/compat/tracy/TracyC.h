/* Lets a C program that was written for the Tracy profiler record with tprof: see docs/tracy.md. This is not
 * Tracy's header. It has the names that Tracy's manual describes, and Tracy.hpp builds on it. */
#ifndef TPROF_TRACY_C_H
#define TPROF_TRACY_C_H

/* The interface has reserved names, and its macros put statics in a program's inline functions. */
#ifdef __GNUC__
#pragma GCC system_header
#endif

#include "../tprof_tracy.h"

/* ---- How the macros are made ---- */

#if defined(TRACY_ENABLE) && !defined(TPROF_DISABLE)
#define TPROF_TRACY_RECORDS 1
#else
#define TPROF_TRACY_RECORDS 0
#endif

/* Without TRACY_ENABLE an argument need not even compile. Under TPROF_DISABLE it counts as used. */
#ifdef TRACY_ENABLE
#define TPROF_TRACY_IF_ENABLED(...) __VA_ARGS__
#define TPROF_TRACY_VALUE(otherwise, ...) (TPROF_TRACY_RECORDS ? (__VA_ARGS__) : otherwise)
#else
#define TPROF_TRACY_IF_ENABLED(...)
#define TPROF_TRACY_VALUE(otherwise, ...) otherwise
#endif
#define TPROF_TRACY_DO(...) TPROF_TRACY_IF_ENABLED(TPROF_TRACY_VALUE((void)0, __VA_ARGS__))

/* Uses up to seven arguments, and evaluates none. The outer macro makes MSVC count them. */
#define TPROF_TRACY_SKIP(...) TPROF_TRACY_IF_ENABLED(TPROF_TRACY_SKIP_7(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0))
#define TPROF_TRACY_SKIP_7(a, b, c, d, e, f, g, ...)                                                         \
    ((void)(0 && ((void)(a), (void)(b), (void)(c), (void)(d), (void)(e), (void)(f), (void)(g), 0)))

/* Programs write these with and without a semicolon. */
#define TPROF_TRACY_STATEMENT(...) TPROF_TRACY_IF_ENABLED(__VA_ARGS__;)

#ifndef TracyFunction
#ifdef __GNUC__
#define TracyFunction __extension__ __PRETTY_FUNCTION__
#else
#define TracyFunction __FUNCTION__ /* which in MSVC has the class */
#endif
#endif
#ifndef TracyFile
#define TracyFile __FILE__
#endif
#ifndef TracyLine
#define TracyLine __LINE__
#endif
#ifndef TRACY_CALLSTACK
#define TRACY_CALLSTACK 0
#endif
#define TracyConcat TPROF_JOIN

/* ---- Zones ---- */

struct ___tracy_source_location_data {
    const char *name;
    const char *function;
    const char *file;
    uint32_t line;
    uint32_t color;
};

typedef struct ___tracy_c_zone_context {
    int active;
#if TPROF_TRACY_RECORDS
    const char *name;
    tprof_call_site *place;
    tprof_site *borrowed;
    uint64_t span_start; /* 0 unless it began in a fiber, which may end it anywhere and in any order */
    tprof_begun_scope scope;
#endif
} TracyCZoneCtx;

TPROF_EXTERN_INLINE TracyCZoneCtx tprof_tracy_no_zone(void)
{
    TracyCZoneCtx zone = {0};
    return zone;
}

#if TPROF_TRACY_RECORDS
TPROF_EXTERN_INLINE TracyCZoneCtx tprof_tracy_begin(const char *name, tprof_call_site *place, bool active)
{
    tprof_recorder *recorder = active ? tprof_thread() : TPROF_NULL;
    TracyCZoneCtx zone = {recorder != TPROF_NULL, name, place, TPROF_NULL, 0, {0}};
#ifdef TRACY_FIBERS
    zone.span_start = recorder ? tprof_tracy_start_in_fiber() : 0;
#endif
    if (!zone.span_start)
        zone.scope = tprof_enter_scope(recorder, tprof_given(name), place);
    return zone;
}

TPROF_EXTERN_INLINE TracyCZoneCtx ___tracy_emit_zone_begin_alloc(uint64_t location, int active)
{
    tprof_site *site = (tprof_site *)(uintptr_t)location;
    TracyCZoneCtx zone = site ? tprof_tracy_begin(site->name, &site->place, active) : tprof_tracy_no_zone();
    zone.borrowed = site;
    return zone;
}

TPROF_EXTERN_INLINE void ___tracy_emit_zone_end(TracyCZoneCtx zone)
{
    if (zone.span_start)
        tprof_tracy_end_span(zone.name, zone.place, zone.span_start);
    else
        tprof_leave_scope(&zone.scope);
    if (zone.borrowed)
        tprof_tracy_return_site(zone.borrowed);
}

TPROF_EXTERN_INLINE void ___tracy_emit_zone_value(TracyCZoneCtx zone, uint64_t value)
{
    if (zone.active)
        tprof_inline_uint(tprof_thread(), tprof_given(zone.name), zone.place, value);
}

/* A zone's name never changes, however it is spelled. */
#define TPROF_TRACY_BEGIN(spelling, name, active)                                                            \
    tprof_tracy_begin(name, TPROF_SITE(spelling, TracyFile, TracyLine), !!(active))
#else
#define TPROF_TRACY_BEGIN(spelling, name, active) (TPROF_TRACY_SKIP(name, active), tprof_tracy_no_zone())
#define ___tracy_emit_zone_begin_alloc(location, active) TPROF_TRACY_BEGIN(0, location, active)
#define ___tracy_emit_zone_end TPROF_TRACY_SKIP
#define ___tracy_emit_zone_value TPROF_TRACY_SKIP
#endif

#define TPROF_TRACY_ZONE(spelling, name, color, depth, active)                                               \
    (TPROF_TRACY_SKIP(color, depth), TPROF_TRACY_BEGIN(spelling, name, active))
#define TPROF_TRACY_UNNAMED_ZONE(color, depth, active)                                                       \
    TPROF_TRACY_ZONE(TPROF_SIGNATURE, TracyFunction, color, depth, active)

#define TracyCZoneNCS(zone, name, color, depth, active)                                                      \
    TPROF_TRACY_STATEMENT(TracyCZoneCtx zone = TPROF_TRACY_ZONE("", name, color, depth, active))
#define TracyCZoneCS(zone, color, depth, active)                                                             \
    TPROF_TRACY_STATEMENT(TracyCZoneCtx zone = TPROF_TRACY_UNNAMED_ZONE(color, depth, active))
#define TracyCZone(zone, active) TracyCZoneCS(zone, 0, 0, active)
#define TracyCZoneN(zone, name, active) TracyCZoneNCS(zone, name, 0, 0, active)
#define TracyCZoneC(zone, color, active) TracyCZoneCS(zone, color, 0, active)
#define TracyCZoneS(zone, depth, active) TracyCZoneCS(zone, 0, depth, active)
#define TracyCZoneNC(zone, name, color, active) TracyCZoneNCS(zone, name, color, 0, active)
#define TracyCZoneNS(zone, name, depth, active) TracyCZoneNCS(zone, name, 0, depth, active)

#define TracyCZoneEnd(zone) TPROF_TRACY_STATEMENT(___tracy_emit_zone_end(zone))
#define TracyCZoneValue(zone, value) TPROF_TRACY_STATEMENT(___tracy_emit_zone_value(zone, value))
#define TracyCZoneText(zone, text, size) TPROF_TRACY_STATEMENT(___tracy_emit_zone_text(zone, text, size))
#define TracyCZoneTextF(zone, ...)                                                                           \
    TPROF_TRACY_STATEMENT(TPROF_TRACY_DO((zone).active ? tprof_tracy_mark_formatted(__VA_ARGS__) : (void)0))
/* A name that is given later is only a text, as Tracy's statistics do not group by it either. */
#define TracyCZoneName TracyCZoneText
#define TracyCZoneNameF TracyCZoneTextF

/* ---- Frames, plots, messages, threads and fibers ---- */

#define TracyCFrameMark TracyCFrameMarkNamed(TPROF_NULL)
#define TracyCFrameMarkNamed(name) TPROF_TRACY_STATEMENT(___tracy_emit_frame_mark(name))
#define TracyCFrameMarkStart(name) TPROF_TRACY_STATEMENT(___tracy_emit_frame_mark_start(name))
#define TracyCFrameMarkEnd(name) TPROF_TRACY_STATEMENT(___tracy_emit_frame_mark_end(name))

#define TracyCPlot(name, value) TPROF_TRACY_STATEMENT(___tracy_emit_plot(name, value))
#define TracyCPlotF(name, value) TPROF_TRACY_STATEMENT(___tracy_emit_plot_float(name, value))
#define TracyCPlotI(name, value) TPROF_TRACY_STATEMENT(___tracy_emit_plot_int(name, value))

#define TracyCMessageCS(text, size, color, depth)                                                            \
    TPROF_TRACY_STATEMENT(___tracy_emit_messageC(text, size, color, depth))
#define TracyCMessage(text, size) TracyCMessageCS(text, size, 0, 0)
#define TracyCMessageC(text, size, color) TracyCMessageCS(text, size, color, 0)
#define TracyCMessageS(text, size, depth) TracyCMessageCS(text, size, 0, depth)
#define TracyCMessageL(text) TracyCMessageCS(text, SIZE_MAX, 0, 0)
#define TracyCMessageLC(text, color) TracyCMessageCS(text, SIZE_MAX, color, 0)
#define TracyCMessageLS(text, depth) TracyCMessageCS(text, SIZE_MAX, 0, depth)
#define TracyCMessageLCS(text, color, depth) TracyCMessageCS(text, SIZE_MAX, color, depth)
#define TracyCAppInfo TracyCMessage

#define TracyCSetThreadName(name) TPROF_TRACY_STATEMENT(___tracy_set_thread_name(name))
#define TracyCFiberEnter(name) TPROF_TRACY_STATEMENT(___tracy_fiber_enter(name))
#define TracyCFiberLeave TPROF_TRACY_STATEMENT(___tracy_fiber_leave())

#define TracyCIsConnected ___tracy_connected()
#define TracyCIsStarted ___tracy_profiler_started()

/* ---- What the macros call, and bindings may ---- */

#define TPROF_TRACY_LOCATION(line, file, file_size, function, function_size, name, name_size, ...)           \
    (TPROF_TRACY_SKIP(__VA_ARGS__),                                                                          \
     TPROF_TRACY_VALUE(                                                                                      \
         0, tprof_tracy_borrow_site(line, file, file_size, function, function_size, name, name_size)))
#define TPROF_TRACY_UNNAMED_LOCATION(line, file, file_size, function, function_size, ...)                    \
    TPROF_TRACY_LOCATION(line, file, file_size, function, function_size, TPROF_NULL, 0, __VA_ARGS__)

/* Some releases of Tracy take a colour last. */
#define ___tracy_alloc_srcloc(...) TPROF_TRACY_IF_ENABLED(TPROF_TRACY_UNNAMED_LOCATION(__VA_ARGS__, 0))
#define ___tracy_alloc_srcloc_name(...) TPROF_TRACY_IF_ENABLED(TPROF_TRACY_LOCATION(__VA_ARGS__, 0))

#ifdef TRACY_ENABLE
TPROF_EXTERN_INLINE TracyCZoneCtx ___tracy_emit_zone_begin(const struct ___tracy_source_location_data *at,
                                                           int active)
{
    if (!active)
        return tprof_tracy_no_zone();
    return ___tracy_emit_zone_begin_alloc(
        ___tracy_alloc_srcloc_name(at->line, at->file, SIZE_MAX, at->function, SIZE_MAX, at->name, SIZE_MAX),
        1);
}
#endif

#define ___tracy_emit_zone_begin_callstack(location, depth, active)                                          \
    (TPROF_TRACY_SKIP(depth), ___tracy_emit_zone_begin(location, active))
#define ___tracy_emit_zone_begin_alloc_callstack(location, depth, active)                                    \
    (TPROF_TRACY_SKIP(depth), ___tracy_emit_zone_begin_alloc(location, active))
#define ___tracy_emit_zone_text(zone, text, size)                                                            \
    TPROF_TRACY_DO((zone).active ? tprof_tracy_mark(text, size) : (void)0)
#define ___tracy_emit_zone_name ___tracy_emit_zone_text

#define ___tracy_emit_frame_mark(name) TPROF_TRACY_DO(tprof_tracy_mark_frame(name))
#define ___tracy_emit_frame_mark_start(name) TPROF_TRACY_DO(tprof_tracy_start_frame(name))
#define ___tracy_emit_frame_mark_end(name) TPROF_TRACY_DO(tprof_tracy_end_frame(name))

#define ___tracy_emit_plot(name, value) TPROF_FLOAT_VALUE(tprof_thread(), name, value)
#define ___tracy_emit_plot_float ___tracy_emit_plot
#define ___tracy_emit_plot_int(name, value) TPROF_INT_VALUE(tprof_thread(), name, value)

#define ___tracy_emit_messageC(text, size, color, depth)                                                     \
    TPROF_TRACY_DO(TPROF_TRACY_SKIP(color, depth), tprof_tracy_mark(text, size))
#define ___tracy_emit_message(text, size, depth) ___tracy_emit_messageC(text, size, 0, depth)
#define ___tracy_emit_messageL(text, depth) ___tracy_emit_messageC(text, SIZE_MAX, 0, depth)
#define ___tracy_emit_messageLC(text, color, depth) ___tracy_emit_messageC(text, SIZE_MAX, color, depth)
#define ___tracy_emit_message_appinfo(text, size) ___tracy_emit_messageC(text, size, 0, 0)

#define ___tracy_set_thread_name(name) TPROF_NAME_THREAD(tprof_thread(), name)
#define ___tracy_fiber_enter(name) TPROF_TRACY_DO(tprof_tracy_switch_fiber(name))
#define ___tracy_fiber_leave() ___tracy_fiber_enter(TPROF_NULL)

TPROF_EXTERN_INLINE bool ___tracy_connected(void)
{
    return TPROF_TRACY_VALUE(false, tprof_thread() != TPROF_NULL);
}

#define ___tracy_profiler_started() TPROF_TRACY_VALUE(false, true)
#define ___tracy_get_time() TPROF_TRACY_VALUE(0, tprof_tracy_read_clock())

/* ---- What records nothing ---- */

#define ___tracy_startup_profiler() ((void)0)
#define ___tracy_shutdown_profiler() ((void)0)
#define ___tracy_emit_zone_color TPROF_TRACY_SKIP
#define ___tracy_emit_frame_image TPROF_TRACY_SKIP
#define ___tracy_emit_plot_config TPROF_TRACY_SKIP
#define ___tracy_emit_memory_alloc TPROF_TRACY_SKIP
#define ___tracy_emit_memory_alloc_callstack TPROF_TRACY_SKIP
#define ___tracy_emit_memory_alloc_named TPROF_TRACY_SKIP
#define ___tracy_emit_memory_alloc_callstack_named TPROF_TRACY_SKIP
#define ___tracy_emit_memory_free TPROF_TRACY_SKIP
#define ___tracy_emit_memory_free_callstack TPROF_TRACY_SKIP
#define ___tracy_emit_memory_free_named TPROF_TRACY_SKIP
#define ___tracy_emit_memory_free_callstack_named TPROF_TRACY_SKIP
#define ___tracy_emit_memory_discard TPROF_TRACY_SKIP
#define ___tracy_emit_memory_discard_callstack TPROF_TRACY_SKIP

enum TracyPlotFormatEnum {
    TracyPlotFormatNumber,
    TracyPlotFormatMemory,
    TracyPlotFormatPercentage,
    TracyPlotFormatWatt
};

#define TPROF_TRACY_C_SKIP(...) TPROF_TRACY_STATEMENT(TPROF_TRACY_SKIP(__VA_ARGS__))
#define TracyCZoneColor TPROF_TRACY_C_SKIP
#define TracyCFrameImage TPROF_TRACY_C_SKIP
#define TracyCPlotConfig TPROF_TRACY_C_SKIP
#define TracyCAlloc TPROF_TRACY_C_SKIP
#define TracyCAllocN TPROF_TRACY_C_SKIP
#define TracyCAllocS TPROF_TRACY_C_SKIP
#define TracyCAllocNS TPROF_TRACY_C_SKIP
#define TracyCFree TPROF_TRACY_C_SKIP
#define TracyCFreeN TPROF_TRACY_C_SKIP
#define TracyCFreeS TPROF_TRACY_C_SKIP
#define TracyCFreeNS TPROF_TRACY_C_SKIP
#define TracyCSecureAlloc TPROF_TRACY_C_SKIP
#define TracyCSecureAllocN TPROF_TRACY_C_SKIP
#define TracyCSecureAllocS TPROF_TRACY_C_SKIP
#define TracyCSecureAllocNS TPROF_TRACY_C_SKIP
#define TracyCSecureFree TPROF_TRACY_C_SKIP
#define TracyCSecureFreeN TPROF_TRACY_C_SKIP
#define TracyCSecureFreeS TPROF_TRACY_C_SKIP
#define TracyCSecureFreeNS TPROF_TRACY_C_SKIP
#define TracyCMemoryDiscard TPROF_TRACY_C_SKIP
#define TracyCMemoryDiscardS TPROF_TRACY_C_SKIP

typedef struct tprof_tracy_lock *TracyCLockCtx, *TracyCSharedLockCtx;

#define TracyCLockAnnounce(lock) TPROF_TRACY_STATEMENT((lock) = TPROF_NULL)
#define TracyCSharedLockAnnounce TracyCLockAnnounce
#define TracyCLockTerminate TPROF_TRACY_C_SKIP
#define TracyCLockBeforeLock TPROF_TRACY_C_SKIP
#define TracyCLockAfterLock TPROF_TRACY_C_SKIP
#define TracyCLockAfterUnlock TPROF_TRACY_C_SKIP
#define TracyCLockAfterTryLock TPROF_TRACY_C_SKIP
#define TracyCLockMark TPROF_TRACY_C_SKIP
#define TracyCLockCustomName TPROF_TRACY_C_SKIP
#define TracyCSharedLockTerminate TPROF_TRACY_C_SKIP
#define TracyCSharedLockBeforeLock TPROF_TRACY_C_SKIP
#define TracyCSharedLockAfterLock TPROF_TRACY_C_SKIP
#define TracyCSharedLockAfterUnlock TPROF_TRACY_C_SKIP
#define TracyCSharedLockAfterTryLock TPROF_TRACY_C_SKIP
#define TracyCSharedLockMark TPROF_TRACY_C_SKIP
#define TracyCSharedLockCustomName TPROF_TRACY_C_SKIP
#define TracyCSharedLockBeforeSharedLock TPROF_TRACY_C_SKIP
#define TracyCSharedLockAfterSharedLock TPROF_TRACY_C_SKIP
#define TracyCSharedLockAfterSharedUnlock TPROF_TRACY_C_SKIP
#define TracyCSharedLockAfterTrySharedLock TPROF_TRACY_C_SKIP

#endif
