/* The C interface as programs use it. This is valid C++ too. */
#include <tracy/TracyC.h>

static void shade(void)
{
    TracyCZone(plain, 1) /* the semicolon may be left out */
        TracyCZoneEnd(plain)
}

#ifdef TRACY_ENABLE
__attribute__((always_inline)) inline TracyCZoneCtx begin_elsewhere(void);
inline TracyCZoneCtx begin_elsewhere(void)
{
    TracyCZoneN(zone, "carried", 1);
    return zone;
}

static void act_as_a_binding(void)
{
    static const struct ___tracy_source_location_data fixed = {"bound", "bind", "binding.c", 7, 0};
    TracyCZoneCtx zones[4];
    ___tracy_startup_profiler();
    zones[0] = begin_elsewhere();
    zones[1] = ___tracy_emit_zone_begin_callstack(&fixed, 8, 1);
    zones[2] = ___tracy_emit_zone_begin_alloc(___tracy_alloc_srcloc(3, "ai.lua?", 6, "main chunk?", 10), 1);
    zones[3] = ___tracy_emit_zone_begin_alloc_callstack(
        ___tracy_alloc_srcloc_name(4, "ai.lua", 6, "f", 1, "think?", 5, 0xff), 8, 1);
    ___tracy_emit_zone_end(___tracy_emit_zone_begin_alloc(___tracy_alloc_srcloc(1, "", 0, "off", 3, 0), 0));
    for (int i = 3; i >= 0; i--)
        ___tracy_emit_zone_end(zones[i]);
    ___tracy_shutdown_profiler();
}
#endif

static void record_nothing(void)
{
    TracyCLockCtx lock;
    int only_for_tracy = 0;
    TracyCLockAnnounce(lock);
    TracyCLockAfterTryLock(lock, 1);
    TracyCAllocNS(&only_for_tracy, sizeof only_for_tracy, 8, "pool");
    TracyCPlotConfig("load", TracyPlotFormatPercentage, 0, 1, 0);
#ifndef TRACY_ENABLE
    TracyCZoneN(zone, never compiled, 1);
    (void)lock, (void)only_for_tracy;
#endif
}

static void run_frame(int is_detailed)
{
    TracyCZoneNC(step, "step", 0xff0000, 1);
    TracyCZoneText(step, "text?", 4);
    TracyCZoneNameF(step, "step %d", is_detailed);
    TracyCZoneValue(step, 7);
    {
        TracyCZoneNS(detail, "detail", 8, is_detailed);
        TracyCZoneText(detail, "detailed", 8);
        shade();
        TracyCZoneEnd(detail);
    }
    TracyCZoneEnd(step);
    TracyCFrameMark;
    (void)is_detailed;
}

int main(void)
{
    TracyCSetThreadName("game");
    run_frame(0);
    run_frame(1);
    TracyCFrameMarkStart("audio");
    TracyCPlot("double", 0.5);
    TracyCPlotF("float", 1.5F);
    TracyCPlotI("int", -3);
    TracyCMessage("sized?", 5);
    TracyCMessageLC("literal", 0xff);
    TracyCFrameMarkEnd("audio");
#ifdef TRACY_ENABLE
    act_as_a_binding();
#endif
    record_nothing();
    return TracyCIsConnected ? 0 : 3;
}
