#ifndef TPROF_WARN_H
#define TPROF_WARN_H

#include "../platform/platform.h"

TPROF_BEGIN_HIDDEN

/* One line on standard error. */
#if defined(__GNUC__) && !defined(_WIN32)
__attribute__((format(printf, 1, 2)))
#endif
void tprof_warn(const char *format, ...);

TPROF_END_HIDDEN

#endif
