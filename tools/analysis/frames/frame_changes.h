/* Finds where a thread's frames became slower or faster and stayed so. */
#ifndef TOOLS_ANALYSIS_FRAMES_FRAME_CHANGES_H
#define TOOLS_ANALYSIS_FRAMES_FRAME_CHANGES_H

#include "frame_explainer.h"

/* A change lasts for at least this part of a thread's frames, so there are fewer than this many. */
enum { MOST_CHANGES = 20 };

/* Fills `changes` in the order of their frames, and returns how many there are. */
size_t find_changes(frame_explainer *explainer, const frame_track *track, lasting_change *changes);

#endif
