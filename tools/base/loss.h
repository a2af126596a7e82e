/* Counts what a format could not hold. main reports the totals in one line. */
#ifndef TOOLS_BASE_LOSS_H
#define TOOLS_BASE_LOSS_H

#include <stdint.h>

/* `what` is a literal, such as "names cut to 255 bytes". */
void count_loss(const char *what, uint64_t count);

/* The totals as text that the caller frees, or NULL if there are none. */
char *describe_losses(void);

void report_losses(void);

#endif
