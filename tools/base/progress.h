/* A progress line on standard error. It shows only on a terminal, and only once the work has proved long. */
#ifndef TOOLS_BASE_PROGRESS_H
#define TOOLS_BASE_PROGRESS_H

#include <stdint.h>

/* Cheap enough to call for each buffer or case. A `total` of 0 is unknown. */
void progress_show(const char *activity, uint64_t done, uint64_t total, const char *unit);

void progress_clear(void);

#endif
