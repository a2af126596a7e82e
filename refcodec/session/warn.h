#ifndef TPROF_WARN_H
#define TPROF_WARN_H

#include "../platform/platform.h"

TPROF_BEGIN_HIDDEN

/* Call it once, before the program has had time to close descriptor 2. */
void tprof_note_standard_error(void);

/* One line on standard error, unless that may now be a file that the program keeps its data in. */
#if defined(__GNUC__) && !defined(_WIN32)
__attribute__((format(printf, 1, 2)))
#endif
void tprof_warn(const char *format, ...);

TPROF_END_HIDDEN

#endif
