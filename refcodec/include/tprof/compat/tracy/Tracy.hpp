/* Lets a C++ program that was written for the Tracy profiler record with tprof: see docs/tracy.md. This is
 * not Tracy's header. It has the names that Tracy's manual describes. */
#ifndef TPROF_TRACY_HPP
#define TPROF_TRACY_HPP

#ifdef __GNUC__
#pragma GCC system_header
#endif

#include "../common/TracyColor.hpp"
#include "../common/TracySystem.hpp"
#include "TracyC.h"

/* Programs count on these for the sizes of texts, and for allocations. */
#include <stdlib.h>
#include <string.h>

enum { TracyParamTypeInt, TracyParamTypeBool, TracyParamTypeTrigger };

namespace tracy
{
enum class PlotFormatType : uint8_t { Number, Memory, Percentage, Watt };
enum class MessageSeverity : uint8_t { Trace, Debug, Info, Warning, Error, Fatal };

#ifdef TRACY_ENABLE
/* No alias of C's, as programs declare it ahead. */
struct SourceLocationData {
    const char *name, *function, *file;
    uint32_t line, color;
};

/* A zone's members are always inlined, so that its fields stay in registers. */
#ifdef __GNUC__
#define TPROF_MEMBER TPROF_NO_HOOKS __attribute__((always_inline))
#else
#define TPROF_MEMBER
#endif

/* clang-format off */
class ScopedZone
{
  public:
    TPROF_MEMBER explicit ScopedZone(TracyCZoneCtx zone) : zone_(zone) {}
    TPROF_MEMBER ScopedZone(const SourceLocationData *at, bool active = true)
        : ScopedZone(at->line, at->file, SIZE_MAX, at->function, SIZE_MAX, at->name, SIZE_MAX, active) {}
    TPROF_MEMBER ScopedZone(const SourceLocationData *at, int /* depth */, bool active = true)
        : ScopedZone(at, active) {}
    template <typename... Rest>
    TPROF_MEMBER ScopedZone(uint32_t line, const char *file, size_t file_size, const char *function,
                            size_t function_size, const char *name, size_t name_size, Rest... rest)
        : zone_(!is_active(rest...) ? tprof_tracy_no_zone() : ___tracy_emit_zone_begin_alloc(
              ___tracy_alloc_srcloc_name(line, file, file_size, function, function_size, name, name_size), 1))
    {}
    TPROF_MEMBER ~ScopedZone() { ___tracy_emit_zone_end(zone_); }
    ScopedZone(const ScopedZone &) = delete;
    ScopedZone &operator=(const ScopedZone &) = delete;

    TPROF_MEMBER bool IsActive() const { return zone_.active != 0; }
    TPROF_MEMBER void Text(const char *text, size_t size) { ___tracy_emit_zone_text(zone_, text, size); }
    TPROF_MEMBER void Name(const char *text, size_t size) { ___tracy_emit_zone_name(zone_, text, size); }
    TPROF_MEMBER void Value(uint64_t value) { ___tracy_emit_zone_value(zone_, value); }
    TPROF_MEMBER void Color(uint32_t) {}

  private:
    /* Tracy's releases differ in whether a colour and a depth come before the flag. */
    TPROF_MEMBER static bool is_active(bool active = true) { return active; }
    template <typename Number, typename... Rest>
    TPROF_MEMBER static bool is_active(Number, Rest... rest) { return is_active(rest...); }

    TracyCZoneCtx zone_;
};
#undef TPROF_MEMBER

template <typename Mutex> struct Lockable : Mutex {
    constexpr explicit Lockable(const SourceLocationData * = nullptr) : Mutex() {}
    void Mark(const SourceLocationData *) {}
    void CustomName(const char *, size_t) {}
};

template <typename Mutex> struct SharedLockable : Lockable<Mutex> {
    using Lockable<Mutex>::Lockable;
};

struct LockableCtx {
    explicit LockableCtx(const SourceLocationData *) {}
    bool BeforeLock() { return false; }
    void AfterLock() {}
    void AfterTryLock(bool) {}
    void AfterUnlock() {}
    void Mark(const SourceLocationData *) {}
    void CustomName(const char *, size_t) {}
};

struct SharedLockableCtx : LockableCtx {
    using LockableCtx::LockableCtx;
    bool BeforeLockShared() { return false; }
    void AfterLockShared() {}
    void AfterTryLockShared(bool) {}
    void AfterUnlockShared() {}
};

struct Profiler {
    static int64_t GetTime() { return ___tracy_get_time(); }
    static void SendFrameMark(const char *name) { ___tracy_emit_frame_mark(name); }
    static bool IsConnected() { return ___tracy_connected(); }
};

static inline Profiler &GetProfiler() { static Profiler profiler; return profiler; }
inline void StartupProfiler() {}
inline void ShutdownProfiler() {}
inline void *tracy_malloc_fast(size_t size) { return malloc(size); }
inline void tracy_free_fast(void *memory) { free(memory); }
/* clang-format on */
#endif
} // namespace tracy

/* ---- Zones ---- */

/* Nested zones have one name, which is no mistake. */
#ifdef __GNUC__
#define SuppressVarShadowWarning(...)                                                                        \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow\"") __VA_ARGS__;               \
    _Pragma("GCC diagnostic pop")
#elif defined(_MSC_VER)
#define SuppressVarShadowWarning(...) __pragma(warning(suppress : 4456)) __VA_ARGS__;
#else
#define SuppressVarShadowWarning(...) __VA_ARGS__;
#endif

#define ZoneNamedNCS(zone, name, color, depth, active)                                                       \
    TPROF_TRACY_STATEMENT(::tracy::ScopedZone zone(TPROF_TRACY_ZONE("", name, color, depth, active)))
#define ZoneNamedCS(zone, color, depth, active)                                                              \
    TPROF_TRACY_STATEMENT(::tracy::ScopedZone zone(TPROF_TRACY_UNNAMED_ZONE(color, depth, active)))
#define ZoneNamed(zone, active) ZoneNamedCS(zone, 0, 0, active)
#define ZoneNamedN(zone, name, active) ZoneNamedNCS(zone, name, 0, 0, active)
#define ZoneNamedC(zone, color, active) ZoneNamedCS(zone, color, 0, active)
#define ZoneNamedS(zone, depth, active) ZoneNamedCS(zone, 0, depth, active)
#define ZoneNamedNC(zone, name, color, active) ZoneNamedNCS(zone, name, color, 0, active)
#define ZoneNamedNS(zone, name, depth, active) ZoneNamedNCS(zone, name, 0, depth, active)

#define ZoneScopedNCS(name, color, depth)                                                                    \
    TPROF_TRACY_IF_ENABLED(                                                                                  \
        SuppressVarShadowWarning(ZoneNamedNCS(___tracy_scoped_zone, name, color, depth, true)))
#define ZoneScopedCS(color, depth)                                                                           \
    TPROF_TRACY_IF_ENABLED(SuppressVarShadowWarning(ZoneNamedCS(___tracy_scoped_zone, color, depth, true)))
#define ZoneScoped ZoneScopedCS(0, 0)
#define ZoneScopedN(name) ZoneScopedNCS(name, 0, 0)
#define ZoneScopedC(color) ZoneScopedCS(color, 0)
#define ZoneScopedS(depth) ZoneScopedCS(0, depth)
#define ZoneScopedNC(name, color) ZoneScopedNCS(name, color, 0)
#define ZoneScopedNS(name, depth) ZoneScopedNCS(name, 0, depth)

/* Every name is copied, so only one that may change needs a zone of another kind. */
#define ZoneTransient ZoneNamed
#define ZoneTransientS ZoneNamedS
#define ZoneTransientNCS(zone, name, color, depth, active)                                                   \
    TPROF_TRACY_STATEMENT(::tracy::ScopedZone zone(TracyLine, TracyFile, SIZE_MAX, TracyFunction, SIZE_MAX,  \
                                                   name, SIZE_MAX, color, depth, !!(active)))
#define ZoneTransientN(zone, name, active) ZoneTransientNCS(zone, name, 0, 0, active)
#define ZoneTransientNC(zone, name, color, active) ZoneTransientNCS(zone, name, color, 0, active)
#define ZoneTransientNS(zone, name, depth, active) ZoneTransientNCS(zone, name, 0, depth, active)

#define ZoneIsActiveV(zone) TPROF_TRACY_VALUE(false, (zone).IsActive())
#define ZoneValueV(zone, value) TPROF_TRACY_DO((zone).Value(value))
#define ZoneTextV(zone, text, size) TPROF_TRACY_DO((zone).Text(text, size))
#define ZoneTextVF(zone, ...)                                                                                \
    TPROF_TRACY_DO((zone).IsActive() ? tprof_tracy_mark_formatted(__VA_ARGS__) : (void)0)
#define ZoneNameV ZoneTextV
#define ZoneNameVF ZoneTextVF

#define ZoneIsActive ZoneIsActiveV(___tracy_scoped_zone)
#define ZoneValue(value) ZoneValueV(___tracy_scoped_zone, value)
#define ZoneText(text, size) ZoneTextV(___tracy_scoped_zone, text, size)
#define ZoneTextF(...) ZoneTextVF(___tracy_scoped_zone, __VA_ARGS__)
#define ZoneName(text, size) ZoneText(text, size)
#define ZoneNameF(...) ZoneTextF(__VA_ARGS__)

/* ---- Frames, plots, messages and fibers ---- */

#define FrameMark ___tracy_emit_frame_mark(nullptr)
#define FrameMarkNamed(name) ___tracy_emit_frame_mark(name)
#define FrameMarkStart(name) ___tracy_emit_frame_mark_start(name)
#define FrameMarkEnd(name) ___tracy_emit_frame_mark_end(name)

#if TPROF_TRACY_RECORDS
TPROF_INLINE void tprof_tracy_plot(const char *name, tprof_call_site *site, int64_t value)
{
    tprof_inline_int(tprof_thread(), tprof_given(name), site, value);
}

TPROF_INLINE void tprof_tracy_plot(const char *name, tprof_call_site *site, float value)
{
    tprof_inline_float(tprof_thread(), tprof_given(name), site, value);
}

TPROF_INLINE void tprof_tracy_plot(const char *name, tprof_call_site *site, double value)
{
    tprof_inline_double(tprof_thread(), tprof_given(name), site, value);
}

#define TracyPlot(name, value) tprof_tracy_plot(name, TPROF_SITE_OF(name), value)
#else
#define TracyPlot TPROF_TRACY_SKIP
#endif

#define TracyMessageCS ___tracy_emit_messageC
#define TracyMessage(text, size) TracyMessageCS(text, size, 0, 0)
#define TracyMessageC(text, size, color) TracyMessageCS(text, size, color, 0)
#define TracyMessageS(text, size, depth) TracyMessageCS(text, size, 0, depth)
#define TracyMessageL(text) TracyMessageCS(text, SIZE_MAX, 0, 0)
#define TracyMessageLC(text, color) TracyMessageCS(text, SIZE_MAX, color, 0)
#define TracyMessageLS(text, depth) TracyMessageCS(text, SIZE_MAX, 0, depth)
#define TracyMessageLCS(text, color, depth) TracyMessageCS(text, SIZE_MAX, color, depth)
#define TracyAppInfo TracyMessage

TPROF_INLINE void tprof_tracy_log(size_t size, const char *text)
{
    ___tracy_emit_message(text, size, 0);
}

TPROF_INLINE void tprof_tracy_log(const char *text)
{
    tprof_tracy_log(SIZE_MAX, text);
}

#define TracyLogString(severity, color, depth, ...)                                                          \
    TPROF_TRACY_DO(TPROF_TRACY_SKIP(severity, color, depth), tprof_tracy_log(__VA_ARGS__))

#define TracySectionEnterCategory(category, ...)                                                             \
    TPROF_TRACY_VALUE(0U, TPROF_TRACY_SKIP(category), tprof_tracy_mark_formatted(__VA_ARGS__), 0U)
#define TracySectionEnter(...) TracySectionEnterCategory(0, __VA_ARGS__)

#define TracyFiberEnter ___tracy_fiber_enter
#define TracyFiberEnterHint(name, group) TPROF_TRACY_DO(TPROF_TRACY_SKIP(group), TracyFiberEnter(name))
#define TracyFiberLeave ___tracy_fiber_leave()

#define TracyIsConnected ___tracy_connected()
#define TracyIsStarted ___tracy_profiler_started()

/* ---- What records nothing ---- */

#ifdef TRACY_ENABLE
#define LockableBase(...) ::tracy::Lockable<__VA_ARGS__>
#define SharedLockableBase(...) ::tracy::SharedLockable<__VA_ARGS__>
#else
#define LockableBase(...) __VA_ARGS__
#define SharedLockableBase(...) __VA_ARGS__
#endif
#define TracyLockable(type, lock) LockableBase(type) lock TPROF_TRACY_IF_ENABLED({})
#define TracySharedLockable(type, lock) SharedLockableBase(type) lock TPROF_TRACY_IF_ENABLED({})
#define TracyLockableN(type, lock, description) TracyLockable(type, lock)
#define TracySharedLockableN(type, lock, description) TracySharedLockable(type, lock)

#define TracyNoop TPROF_TRACY_SKIP(0)
#define TracySectionSetup(category, ...) TPROF_TRACY_SKIP(category, tprof_tracy_mark_formatted(__VA_ARGS__))
#define ZoneColor TPROF_TRACY_SKIP
#define ZoneColorV TPROF_TRACY_SKIP
#define FrameImage TPROF_TRACY_SKIP
#define LockMark TPROF_TRACY_SKIP
#define LockableName TPROF_TRACY_SKIP
#define TracyPlotConfig TPROF_TRACY_SKIP
#define TracySectionLeave TPROF_TRACY_SKIP
#define TracySetProgramName TPROF_TRACY_SKIP
#define TracyParameterRegister TPROF_TRACY_SKIP
#define TracyParameterSetup TPROF_TRACY_SKIP
#define TracySourceCallbackRegister TPROF_TRACY_SKIP
#define TracyAlloc TPROF_TRACY_SKIP
#define TracyAllocN TPROF_TRACY_SKIP
#define TracyAllocS TPROF_TRACY_SKIP
#define TracyAllocNS TPROF_TRACY_SKIP
#define TracyFree TPROF_TRACY_SKIP
#define TracyFreeN TPROF_TRACY_SKIP
#define TracyFreeS TPROF_TRACY_SKIP
#define TracyFreeNS TPROF_TRACY_SKIP
#define TracySecureAlloc TPROF_TRACY_SKIP
#define TracySecureAllocN TPROF_TRACY_SKIP
#define TracySecureAllocS TPROF_TRACY_SKIP
#define TracySecureAllocNS TPROF_TRACY_SKIP
#define TracySecureFree TPROF_TRACY_SKIP
#define TracySecureFreeN TPROF_TRACY_SKIP
#define TracySecureFreeS TPROF_TRACY_SKIP
#define TracySecureFreeNS TPROF_TRACY_SKIP
#define TracyMemoryDiscard TPROF_TRACY_SKIP
#define TracyMemoryDiscardS TPROF_TRACY_SKIP

#endif
