/* A plugin, in C that is also C++, for each way of linking the library. */
#ifdef __cplusplus
extern "C" { /* as some programs do for every C header */
#endif
#include <tprof/tprof.h>
#ifdef __cplusplus
}
#endif

#ifdef __cplusplus
inline
#else
static
#endif
    void
    record_in_plugin(tprof_recorder *handle)
{
    TPROF_ZONE(handle, "plugin");
}

/* More than the C library keeps for plugins whose thread-locals need a fixed place. */
#ifndef _WIN32
static __thread volatile char scratch[64 << 10];
#else
static volatile char scratch[1];
#endif

TPROF_BEGIN_DECLS
void work_in_plugin(tprof_recorder *hosts_handle);
TPROF_END_DECLS

/* One call site serves the plugin's session and the host's. */
void work_in_plugin(tprof_recorder *hosts_handle)
{
    scratch[0] = scratch[sizeof scratch - 1];
    record_in_plugin(tprof_thread());
    record_in_plugin(hosts_handle);
    record_in_plugin(tprof_thread());
}
