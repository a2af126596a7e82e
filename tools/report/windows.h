/* Which stretches of a capture keep their detail, when not all can. */
#ifndef TOOLS_REPORT_WINDOWS_H
#define TOOLS_REPORT_WINDOWS_H

#include "report.h"
#include "thinning.h"

/* Gives the plan windows, which the caller frees, to suit its allowance: the slowest frames, examples of each
 * cause and each change, and runs of ordinary frames from all along the capture. Without frames, they are
 * evenly spaced. The runs hold at most `most_frames`. */
void choose_windows(thinning *plan, const report *page, uint64_t most_frames);

#endif
