/* Messages on standard error, and the command's exit statuses. */
#ifndef TOOLS_BASE_MESSAGE_H
#define TOOLS_BASE_MESSAGE_H

#include <tprof/status.h>

enum {
    EXIT_FINE = 0,
    EXIT_AT_FAULT = 1,     /* the input, or the implementation under test */
    EXIT_TROUBLE = 2,      /* wrong usage, an I/O error, no memory */
    EXIT_READER_GONE = 141 /* as after `| head`, with no message: what a shell shows for SIGPIPE */
};

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* One line after "tprof: ". It is escaped for a terminal, so it may quote anything. */
void message(const char *format, ...) PRINTF_LIKE(1);

/* From now on this thread's messages are not shown, but set `*has_spoken`. One that ends the command is. */
void hush_messages(bool *has_spoken);

/* A message, then EXIT_TROUBLE. The second adds the cause that errno gives. */
_Noreturn void die(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void die_with_cause(const char *format, ...) PRINTF_LIKE(1);

/* Says where a file breaks a rule of the spec. */
void report_broken_rule(const char *file, uint64_t offset, const tprof_description *rule);

static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
