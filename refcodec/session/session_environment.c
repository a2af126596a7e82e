/* The environment variables that start a session. */
#include "session_state.h"

#include <stdlib.h>
#include <unistd.h>

static const char *read_setting(const char *name)
{
    const char *text = getenv(name);
    return text && text[0] ? text : NULL;
}

/* Reads a decimal number times `scale`. strtod would follow the program's locale. */
static bool read_number_setting(const char *name, uint64_t scale, uint64_t *number)
{
    const char *text = read_setting(name), *at = text;
    *number = 0;
    if (!text)
        return true;
    for (; *at >= '0' && *at <= '9' && at - text < 6; at++)
        *number = *number * 10 + (uint64_t)(*at - '0') * scale;
    bool allows_fraction = scale > 1;
    if (*at == '.' && allows_fraction)
        for (at++; *at >= '0' && *at <= '9'; at++)
            *number += (uint64_t)(*at - '0') * (scale /= 10);
    if (*at == '\0' && *number > 0)
        return true;
    tprof_internal_warn("not recording: %s must be a %s above 0 and below a million", name,
                        allows_fraction ? "number" : "whole number");
    return false;
}

bool tprof_internal_read_environment(tprof_session_options *options)
{
    if (getuid() != geteuid() || getgid() != getegid())
        return false; /* its caller could have it overwrite any file */
    *options = (tprof_session_options){.path = read_setting("TPROF_OUTPUT"),
                                       .frame_name = read_setting("TPROF_FRAME_NAME")};
    uint64_t flight_mib = 0;
    if (!options->path || !read_number_setting("TPROF_FLIGHT_MIB", 1, &flight_mib) ||
        !read_number_setting("TPROF_SLOW_FRAME_MS", 1000000, &options->slow_frame_ns))
        return false;
    options->flight_mib = (unsigned)flight_mib;
    if (options->slow_frame_ns == 0 || flight_mib > 0)
        return true;
    tprof_internal_warn("not recording: TPROF_SLOW_FRAME_MS needs TPROF_FLIGHT_MIB");
    return false;
}
