/* Tracy's names for Vulkan. They compile, and record nothing. */
#ifndef TPROF_TRACY_VULKAN_HPP
#define TPROF_TRACY_VULKAN_HPP

#include "Tracy.hpp"

namespace tracy
{
class VkCtx
{
};
} // namespace tracy

using TracyVkCtx = tracy::VkCtx *;

/* A program may take a null context for a failure. */
TPROF_INLINE TracyVkCtx tprof_tracy_vulkan_context()
{
    static tracy::VkCtx context;
    return &context;
}

#ifdef TRACY_ENABLE
#define TracyVkContext(...) (TPROF_TRACY_SKIP(__VA_ARGS__), tprof_tracy_vulkan_context())
#else
#define TracyVkContext(...) nullptr
#endif
#define TracyVkContextCalibrated TracyVkContext
#define TracyVkContextHostCalibrated TracyVkContext
#define TracyVkContextName TPROF_TRACY_C_SKIP
#define TracyVkDestroy TPROF_TRACY_C_SKIP
#define TracyVkCollect TPROF_TRACY_C_SKIP
#define TracyVkCollectHost TPROF_TRACY_C_SKIP
#define TracyVkZone TPROF_TRACY_C_SKIP
#define TracyVkZoneC TPROF_TRACY_C_SKIP
#define TracyVkZoneS TPROF_TRACY_C_SKIP
#define TracyVkZoneCS TPROF_TRACY_C_SKIP
#define TracyVkNamedZone(context, zone, ...) TPROF_TRACY_C_SKIP(context, __VA_ARGS__)
#define TracyVkNamedZoneC TracyVkNamedZone
#define TracyVkNamedZoneS TracyVkNamedZone
#define TracyVkNamedZoneCS TracyVkNamedZone
#define TracyVkZoneTransient TracyVkNamedZone
#define TracyVkZoneTransientS TracyVkNamedZone

#endif
