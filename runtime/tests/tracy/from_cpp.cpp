/* The C++ interface as programs use it. */
#include <tracy/Tracy.hpp>
#include <tracy/TracyOpenGL.hpp>
#include <tracy/TracyVulkan.hpp>

#include <mutex>

namespace game
{
struct Player {
    void Update() const
    {
        ZoneScoped;
        [](int) { ZoneScopedC(tracy::Color::Gray50); }(0);
    }
    bool operator<(const Player &) const
    {
        ZoneScopedS(8);
        return false;
    }
};
} // namespace game

namespace
{
template <typename Kind> struct Enemy {
    static const char *Update(Kind)
    {
        ZoneScoped;
        return nullptr;
    }
};

void run_frame(const char *job, bool is_detailed)
{
    ZoneScopedN("step");
    ZoneName(job, strlen(job));
    ZoneValue(7);
    {
        ZoneScopedNC("inner", tracy::Color::DarkOrange3);
        ZoneTextF("%d left", 2);
    }
    ZoneNamedN(detail, "detail", is_detailed);
    ZoneTextV(detail, "detailed?", 8);
    ZoneTransientN(transient, job, true);
    ZoneValueV(transient, ZoneIsActiveV(detail));
    FrameMarkNamed("physics");
    (void)job, (void)is_detailed;
}

void record_nothing()
{
    static TracyLockable(std::mutex, mutex);
    const std::lock_guard<LockableBase(std::mutex)> lock(mutex);
    LockMark(mutex);
    LockableName(mutex, "mutex", 5);
    TracyPlotConfig("float", tracy::PlotFormatType::Memory, false, true, tracy::Color::Aqua);
    TracyGpuContext;
    TracyGpuZone("draw");
#ifdef TRACY_ENABLE
    const int device = 0, commands = 0, size = 4;
    static TracyVkCtx context = TracyVkContext(device, device, device, commands);
    TracyVkNamedZone(context, zone, commands, "draw", true);
    TracyAllocN(&device, size, "pool");
#else
    ZoneText(does not, compile);
#endif
}
} // namespace

int main()
{
    tracy::SetThreadNameWithHint("game", 1);
    game::Player player;
    player.Update();
    Enemy<int>::Update(player < game::Player());
    run_frame("load", false);
    FrameMark;
    run_frame("save", true);
    FrameMark;
    TracyPlot("int", int64_t{-3});
    TracyPlot("float", 1.5F);
    TracyPlot("double", 0.5);
    TracyMessage("sized?", 5);
    TracyLogString(tracy::MessageSeverity::Warning, 0, TRACY_CALLSTACK, "logged");
    const uint32_t section = TracySectionEnter("level %d", 1);
    TracySectionLeave(section);
#ifdef TRACY_ENABLE
    static constexpr tracy::SourceLocationData location{nullptr, TracyFunction, TracyFile, TracyLine, 0};
    const tracy::ScopedZone by_hand(&location, 8, true), off(&location, false);
#endif
    record_nothing();
    return TracyIsConnected ? 0 : 3 + static_cast<int>(section);
}
