/* Tracy's names for OpenGL. They compile, and record nothing. */
#ifndef TPROF_TRACY_OPENGL_HPP
#define TPROF_TRACY_OPENGL_HPP

#include "Tracy.hpp"

#define TracyGpuContext TPROF_TRACY_C_SKIP(0)
#define TracyGpuCollect TPROF_TRACY_C_SKIP(0)
#define TracyGpuContextName TPROF_TRACY_C_SKIP
#define TracyGpuZone TPROF_TRACY_C_SKIP
#define TracyGpuZoneC TPROF_TRACY_C_SKIP
#define TracyGpuZoneS TPROF_TRACY_C_SKIP
#define TracyGpuZoneCS TPROF_TRACY_C_SKIP
#define TracyGpuNamedZone(zone, ...) TPROF_TRACY_C_SKIP(__VA_ARGS__)
#define TracyGpuNamedZoneC TracyGpuNamedZone
#define TracyGpuNamedZoneS TracyGpuNamedZone
#define TracyGpuNamedZoneCS TracyGpuNamedZone
#define TracyGpuZoneTransient TracyGpuNamedZone
#define TracyGpuZoneTransientS TracyGpuNamedZone

#endif
