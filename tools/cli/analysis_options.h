/* The options that the analysing commands share. */
#ifndef TOOLS_CLI_ANALYSIS_OPTIONS_H
#define TOOLS_CLI_ANALYSIS_OPTIONS_H

#include "options.h"

#include "tools/analysis/frames/frames.h"

enum { KEY_FRAME = FIRST_OWN_KEY, KEY_LEVEL, FIRST_ANALYSIS_KEY };

/* clang-format off */
#define FRAME_OPTIONS \
    {"frame", KEY_FRAME, "PATTERN", 0, "Frames are the zones, or else spans or marks, that match, as in 'Step*'", 0}, \
    {"level", KEY_LEVEL, "N", 0, "Frames are the zones at this level, 1 being the top", 0}
/* clang-format on */

/* For the keys that a command's parser does not know itself. */
error_t parse_frame_option(frame_rule *rule, int key, const char *argument);

/* Says that the rule matched nothing. `evidence` may be NULL. Returns the exit status that this calls for. */
int report_no_frames(const frame_rule *rule, const frame_evidence *evidence);

/* The same, where there was nothing to choose from. */
int report_nothing_read(const frame_rule *rule);

/* The same if there are no frames; or else says what they are, if that is a guess. */
int report_frame_choice(const frame_analysis *frames);

/* A number from 0 to `most`, with or without a percent sign, or the end of the command. */
double percent_argument(const char *option, const char *text, double most);

#endif
