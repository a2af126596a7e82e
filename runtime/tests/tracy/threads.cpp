/* What needs several threads, or many names. With any argument, it floods the table of sites. */
#define TRACY_FIBERS
#include <tracy/Tracy.hpp>

#include <mutex>
#include <string>
#include <thread>
#include <vector>

static TracyCZoneCtx begin_in_fiber(const char *fiber, const std::string &name)
{
    ZoneScopedN("schedule");
    TracyFiberEnter(fiber);
    TracyCZoneCtx zone =
        ___tracy_emit_zone_begin_alloc(___tracy_alloc_srcloc(1, "", 0, name.data(), name.size()), 1);
    TracyMessageL("begun");
    TracyFiberLeave;
    return zone;
}

/* Two zones cross each other, and end on another thread, as does a frame. */
static void carry_zones()
{
    FrameMarkStart("loading");
    TracyCZoneCtx first = begin_in_fiber("a", "first"), second = begin_in_fiber("b", "second");
    std::thread([=] {
        TracyFiberEnter("a");
        TracyCZoneEnd(first);
        TracyFiberEnter("b");
        {
            ZoneScopedN("brief");
        }
        TracyCZoneEnd(second);
        TracyFiberLeave;
        FrameMarkEnd("loading");
        FrameMarkEnd("loading");
    }).join();
}

/* More names than the library's table holds, from threads that race for it and for a lock. */
static int flood_with_names()
{
    TracyLockable(std::mutex, mutex);
    int count = 0;
    std::vector<std::thread> threads(4);
    for (std::thread &thread : threads)
        thread = std::thread([&] {
            for (int i = 0; i < 30000; i++) {
                ZoneTransientN(zone, ("job " + std::to_string(i)).c_str(), true);
                const std::lock_guard<LockableBase(std::mutex)> lock(mutex);
                count++;
            }
        });
    for (std::thread &thread : threads)
        thread.join();
    ZoneScopedN("late");
    carry_zones();
    return count != 4 * 30000;
}

int main(int argc, char **)
{
    if (argc > 1)
        return flood_with_names();
    carry_zones();
}
