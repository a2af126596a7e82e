/* The library's part of the headers in this folder. Include tracy/Tracy.hpp or tracy/TracyC.h, not this.
 *
 * Every zone has a site, which the library makes from a name or a function's signature, a file and a line.
 * A macro asks for its site once and keeps it. A zone that is described at run time borrows one for each
 * call: mostly a site that is found in a table, and once that is full, a copy to be freed. */
#ifndef TPROF_TRACY_H
#define TPROF_TRACY_H

#include "../internal/given_name.h"
#include "../session.h"

TPROF_BEGIN_DECLS

/* With a null name, these two name the site after the function. The first also stores it in `*kept`. The
 * second returns its address, or 0 if no session runs. A size of SIZE_MAX stands for a C string. */
tprof_site *tprof_tracy_keep_site(tprof_site **kept, const char *name, const char *function, const char *file,
                                  uint32_t line);
uint64_t tprof_tracy_borrow_site(uint32_t line, const char *file, size_t file_size, const char *function,
                                 size_t function_size, const char *name, size_t name_size);
void tprof_tracy_return_site(tprof_site *site);

/* The start of a span if the thread is running a fiber, and otherwise 0. */
uint64_t tprof_tracy_start_in_fiber(void);
void tprof_tracy_end_span(tprof_site *site, uint64_t start);

/* NULL stands for no fiber. */
void tprof_tracy_switch_fiber(const char *name);

/* NULL stands for the main frames. */
void tprof_tracy_mark_frame(const char *name);
void tprof_tracy_start_frame(const char *name);
void tprof_tracy_end_frame(const char *name);

void tprof_tracy_mark(const char *text, size_t size);
#ifdef __GNUC__
__attribute__((format(__printf__, 1, 2)))
#endif
void tprof_tracy_mark_formatted(const char *format, ...);

int64_t tprof_tracy_read_clock(void);

TPROF_END_DECLS

#endif
