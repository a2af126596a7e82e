/* How the analysing commands print a share, a variable, a name or a thread. */
#ifndef TOOLS_CLI_RESULT_CELLS_H
#define TOOLS_CLI_RESULT_CELLS_H

#include "tools/analysis/variable.h"
#include "tools/base/table.h"
#include "tools/capture/capture.h"

void table_percent(table *rows, double percent);
void table_variable(table *rows, const variable_summary *values); /* count, min, max and last */
void table_flag(table *rows, bool is_set, const char *readable);

/* Each is blank where there is none. */
void table_known_name(table *rows, const name_table *names, uint32_t name);
void table_thread_name(table *rows, const capture *whole, unsigned thread);

/* "thread 2", with its name in brackets if it has one. */
void output_thread(output *out, const capture *whole, unsigned thread);

/* Escaped for a terminal. */
void output_name(output *out, name_text name);

bool has_several_threads(const capture *whole);

#endif
