/* The options that the analysing commands share. */
#ifndef TOOLS_CLI_ANALYSIS_OPTIONS_H
#define TOOLS_CLI_ANALYSIS_OPTIONS_H

#include "options.h"

#include "tools/analysis/frame_rule.h"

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

#endif
