#include "store.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void tprof_warn(const char *format, ...)
{
    char line[TPROF_MAX_PATH + 256] = "tprof: ";
    size_t size = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + size, sizeof line - size - 1, format, arguments);
    va_end(arguments);
    memcpy(line + strlen(line), "\n", 2);
    tprof_os_print_error(line);
}
