/* The options and table cells that the analysing commands share. */
#ifndef TOOLS_CLI_ANALYSIS_OPTIONS_H
#define TOOLS_CLI_ANALYSIS_OPTIONS_H

#include "options.h"

#include "tools/analysis/frame_rule.h"
#include "tools/analysis/variable.h"

enum { KEY_FRAME = FIRST_OWN_KEY, KEY_LEVEL, FIRST_ANALYSIS_KEY };

/* clang-format off */
#define FRAME_OPTIONS \
    {"frame", KEY_FRAME, "NAME", 0, "Frames are the zones of this name; by default, " DEFAULT_FRAME_NAME, 0}, \
    {"level", KEY_LEVEL, "N", 0, "Frames are the zones at this level, 1 being the top", 0}
/* clang-format on */

/* For the keys that a command's parser does not know itself. */
error_t parse_frame_option(frame_rule *rule, int key, const char *argument);

/* Says that the rule matched nothing, and suggests the `count` names, which are the likeliest first. */
void report_no_frames(const frame_rule *rule, const name_text *suggested, size_t count);

/* A number from 0 to `most`, with or without a percent sign, or the end of the command. */
double percent_argument(const char *option, const char *text, double most);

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
