#include "message.h"

#include "output.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_MESSAGE = 8192 };

/* Allocates nothing, as it also reports that memory ran out. */
__attribute__((format(printf, 2, 0))) static void print_message(const char *cause, const char *format,
                                                                va_list arguments)
{
    char plain[LONGEST_MESSAGE];
    char escaped[ESCAPED_SIZE(LONGEST_MESSAGE)];
    vsnprintf(plain, sizeof plain, format, arguments);
    char *end = escape(escaped, plain, strlen(plain), ESCAPE_MESSAGE);
    progress_clear();
    fprintf(stderr, "tprof: %.*s%s%s\n", (int)(end - escaped), escaped, *cause != '\0' ? ": " : "", cause);
}

static _Thread_local bool *hushed;

void hush_messages(bool *has_spoken)
{
    hushed = has_spoken;
}

void message(const char *format, ...)
{
    if (hushed != NULL) {
        *hushed = true;
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    print_message("", format, arguments);
    va_end(arguments);
}

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message("", format, arguments);
    va_end(arguments);
    exit(EXIT_TROUBLE);
}

void die_with_cause(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(strerror(errno), format, arguments);
    va_end(arguments);
    exit(EXIT_TROUBLE);
}

void report_broken_rule(const char *file, uint64_t offset, const tprof_description *rule)
{
    message("%s: byte %" PRIu64 ": %s (%s): %s", file, offset, rule->name, rule->requirement, rule->advice);
}
