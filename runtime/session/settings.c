#include "process.h"

#include <string.h>

#define DEFAULT_THREAD_BUFFER_SIZE ((size_t)1 << 20)
#define MIN_THREAD_BUFFER_SIZE ((size_t)16 << 10)
#define MAX_THREAD_BUFFER_SIZE ((size_t)1 << 30)
#define DEFAULT_MAX_DUMPS 10

/* Reads a decimal number times `scale`. strtod would follow the program's locale. */
static bool read_number_setting(const char *name, uint64_t scale, uint64_t *number)
{
    char text[64], *at = text;
    *number = 0;
    if (!tprof_os_get_setting(name, text, sizeof text))
        return true;
    for (; *at >= '0' && *at <= '9' && at - text < 6; at++)
        *number = *number * 10 + (uint64_t)(*at - '0') * scale;
    bool allows_fraction = scale > 1;
    if (*at == '.' && allows_fraction)
        for (at++; *at >= '0' && *at <= '9'; at++)
            *number += (uint64_t)(*at - '0') * (scale /= 10);
    if (*at == '\0' && *number > 0)
        return true;
    TPROF_WARN("not recording: ", name, " must be a ", allows_fraction ? "" : "whole ",
               "number above 0 and below a million");
    return false;
}

static bool read_format_setting(tprof_session_format *format)
{
    char text[16];
    bool is_set = tprof_os_get_setting("TPROF_FORMAT", text, sizeof text);
    *format = strcmp(text, "despiker") == 0 ? TPROF_FORMAT_DESPIKER : TPROF_FORMAT_TPROF2;
    if (!is_set || *format == TPROF_FORMAT_DESPIKER || strcmp(text, "tprof2") == 0)
        return true;
    TPROF_WARN("not recording: TPROF_FORMAT must be tprof2 or despiker");
    return false;
}

bool tprof_read_environment(tprof_settings *settings)
{
    tprof_session_options *options = &settings->options;
    *options = (tprof_session_options){.path = settings->path};
    if (tprof_os_get_setting("TPROF_FRAME_NAME", settings->frame_name, sizeof settings->frame_name))
        options->frame_name = settings->frame_name;
    uint64_t flight_mib = 0;
    if (!tprof_os_get_setting("TPROF_OUTPUT", settings->path, sizeof settings->path) ||
        !read_format_setting(&options->format) || !read_number_setting("TPROF_FLIGHT_MIB", 1, &flight_mib) ||
        !read_number_setting("TPROF_SLOW_FRAME_MS", TPROF_NS_PER_MS, &options->slow_frame_ns))
        return false;
    options->flight_mib = (unsigned)flight_mib;
    if (options->slow_frame_ns == 0 || flight_mib > 0)
        return true;
    TPROF_WARN("not recording: TPROF_SLOW_FRAME_MS needs TPROF_FLIGHT_MIB");
    return false;
}

bool tprof_complete_options(tprof_session_options *options)
{
    if (options->thread_buffer_size == 0)
        options->thread_buffer_size = DEFAULT_THREAD_BUFFER_SIZE;
    if (!options->frame_name)
        options->frame_name = TPROF_DEFAULT_FRAME_NAME;
    if (options->max_dumps == 0)
        options->max_dumps = DEFAULT_MAX_DUMPS;
    if (options->format == TPROF_FORMAT_DEFAULT && !read_format_setting(&options->format))
        return false;
    if (!options->path || options->format > TPROF_FORMAT_DESPIKER ||
        options->thread_buffer_size < MIN_THREAD_BUFFER_SIZE ||
        options->thread_buffer_size > MAX_THREAD_BUFFER_SIZE)
        return false;
    if (options->flight_mib == 0)
        return options->slow_frame_ns == 0;
    size_t flight_size = (size_t)options->flight_mib << 20;
    return flight_size >> 20 == options->flight_mib && strcmp(options->path, "-") != 0;
}
