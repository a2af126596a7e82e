/* What the analysis found, in the words that both `tprof frames` and the report use. None ends in a full
 * stop, and names are not escaped. */
#ifndef TOOLS_ANALYSIS_FRAMES_FRAME_WORDS_H
#define TOOLS_ANALYSIS_FRAMES_FRAME_WORDS_H

#include "frames.h"
#include "tools/base/output.h"

/* "the zones 'Step'" */
void describe_choice(output *out, const frame_choice *choice);

/* "ai, in update, +14.15 ms; 201 calls, where a typical frame has 1". There must be a culprit. */
void describe_culprit(output *out, const frame_analysis *frames, const frame *slow,
                      const frame_explanation *found);

/* "33 spikes from autosave: 230.10 ms lost, most in frame 18600" */
void describe_spike_group(output *out, const frame_analysis *frames, const spike_group *group);

/* "Frames are 68% slower from near frame 12001, ..." */
void describe_change(output *out, const frame_analysis *frames, const lasting_change *change);

#endif
