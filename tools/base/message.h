/* All that the command says on standard error, and how it ends. Trouble ends it at once, through `die`. A
 * fault in the input is a `message`, and the work goes on with what is intact. What a format cannot hold is
 * counted, and told once at the end. */
#ifndef TOOLS_BASE_MESSAGE_H
#define TOOLS_BASE_MESSAGE_H

#include <tprof/status.h>

#include <stdint.h>

enum {
    EXIT_FINE = 0,
    EXIT_AT_FAULT = 1,     /* the input, or the implementation under test */
    EXIT_TROUBLE = 2,      /* wrong usage, an I/O error, no memory */
    EXIT_READER_GONE = 141 /* as after `| head`, with no message: what a shell shows for SIGPIPE */
};

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* One line after "tprof: ". It is escaped for a terminal, so it may quote anything. */
void message(const char *format, ...) PRINTF_LIKE(1);

/* From now on this thread's messages are not shown, but set `*has_spoken`. One that ends the command is. NULL
 * shows them again. */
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

/* loss.c: counts what a format could not hold. main reports the totals in one line. */

/* `what` is a literal, such as "names cut to 255 bytes". */
void count_loss(const char *what, uint64_t count);

/* The totals as text that the caller frees, or NULL if there are none. */
char *describe_losses(void);

void report_losses(void);
void forget_losses(void);

/* progress.c: a progress line on standard error. It shows only on a terminal, and only once the work has
 * proved long. */

/* Cheap enough to call for each buffer or case. A `total` of 0 is unknown. */
void progress_show(const char *activity, uint64_t done, uint64_t total, const char *unit);

void progress_clear(void);

#endif
