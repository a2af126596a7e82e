#include "warn.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { OUTPUT_DESCRIPTOR = 1, ERROR_DESCRIPTOR = 2 };

static bool knows_standard_error;
static uint64_t standard_error;

void tprof_note_standard_error(void)
{
    standard_error = tprof_os_identity_of(ERROR_DESCRIPTOR);
    knows_standard_error = true;
}

/* Once a program has closed it, the next file that it opens gets the number. A log that it has put there on
 * purpose looks the same, unless standard output goes there too. */
static bool is_standard_error_safe(void)
{
    uint64_t now = tprof_os_identity_of(ERROR_DESCRIPTOR);
    return !knows_standard_error || now == standard_error || now == tprof_os_identity_of(OUTPUT_DESCRIPTOR);
}

void tprof_warn(const char *format, ...)
{
    if (!is_standard_error_safe())
        return;
    char line[TPROF_MAX_PATH + 256] = "tprof: ";
    size_t size = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + size, sizeof line - size - 1, format, arguments);
    va_end(arguments);
    memcpy(line + strlen(line), "\n", 2);
    tprof_os_print_error(line);
}
