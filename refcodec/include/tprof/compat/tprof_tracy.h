/* The library's part of the headers in this folder. Include tracy/Tracy.hpp or tracy/TracyC.h, not this.
 *
 * A zone that is described at run time borrows a site for each call: mostly one that is found in a table, and
 * once that is full, a copy to be freed. */
#ifndef TPROF_TRACY_H
#define TPROF_TRACY_H

#include "../internal/given_name.h"
#include "../session.h"

TPROF_BEGIN_DECLS

/* Returns its address, or 0 if no session runs. With a null name, it is named after the function. A size of
 * SIZE_MAX stands for a C string. */
uint64_t tprof_tracy_borrow_site(uint32_t line, const char *file, size_t file_size, const char *function,
                                 size_t function_size, const char *name, size_t name_size);
void tprof_tracy_return_site(tprof_site *site);

/* The start of a span if the thread is running a fiber, and otherwise 0. */
uint64_t tprof_tracy_start_in_fiber(void);
void tprof_tracy_end_span(const char *name, tprof_call_site *place, uint64_t start);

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
