/* Which frames were slow, and why, in one pass over the capture.
 *
 *     frame_analysis frames = {.names = &names, .worst_limit = 5};
 *     ... frames_take(&frames, thread->index, events, count) for each batch of VIEW_ANALYSIS ...
 *     frames_finish(&frames);
 *     ... frame_explain(&frames, frames.worst[0]), or any other frame ...
 *     frames_free(&frames);
 *
 * A frame that is cut counts in no percentile and no typical figure, but may be among the worst. Pointers to
 * frames last until the next batch. */
#ifndef TOOLS_ANALYSIS_FRAMES_FRAMES_H
#define TOOLS_ANALYSIS_FRAMES_FRAMES_H

#include "frame_explainer.h"
#include "tools/analysis/histogram.h"
#include "tools/base/output.h"

/* frame_intake.c: logs every event, and tallies what could be frames. */

/* A zeroed one is empty. */
typedef struct frame_intake {
    zone_log log;
    frame_evidence evidence;
    name_table marks; /* a mark's `name` in the log is a number in this */

    /* Private. */
    struct zone_stack *stacks;
    size_t stack_count, stack_capacity;
} frame_intake;

void intake_take(frame_intake *intake, unsigned thread, const capture_event *events, size_t count);

/* Call before reading the evidence. `names` are the capture's. */
void intake_settle(frame_intake *intake, const name_table *names);

void intake_free(frame_intake *intake);

/* frame_changes.c: finds where a thread's frames became slower or faster and stayed so. */

/* A change lasts for at least this part of a thread's frames, so there are fewer than this many. */
enum { MOST_CHANGES = 20 };

/* Fills `changes` in the order of their frames, and returns how many there are. */
size_t find_changes(frame_explainer *explainer, const frame_track *track, lasting_change *changes);

/* frames.c: the analysis as a whole. */

#define MAX_WORST_FRAMES 1000
#define MOST_FRAMES 10000000

/* Zero it, and set the first group. */
typedef struct frame_analysis {
    name_table *names; /* the capture's */
    frame_rule rule;
    uint64_t worst_limit; /* at most MAX_WORST_FRAMES */
    bool keeps_choice;    /* may be set at any time: frames once chosen stay so */

    /* As of the last update, and until the next batch. */
    frame_intake intake;
    frame_choice choice;
    uint64_t choice_count; /* each new choice starts the frames afresh */
    frame_track *threads;  /* by index */
    size_t thread_count;
    histogram durations;      /* of the whole frames, which `durations.count` counts */
    uint64_t total, min, max; /* likewise */
    uint64_t cut_count, spike_count;
    const frame **worst; /* the slowest first; of equal ones, the earliest */
    size_t worst_count;

    /* Once it is finished. */
    spike_group *causes; /* the most time lost first. They lack spikes that could not be explained */
    lasting_change *changes;
    size_t cause_count, change_count;

    frame_explainer explainer;

    /* Private. */
    bool has_guess_failed; /* by giving too many frames */
    bool *matches;
    size_t thread_capacity, match_count, match_capacity;
} frame_analysis;

void frames_take(frame_analysis *frames, unsigned thread, const capture_event *events, size_t count);

/* Finds and judges the frames so far. It may be called between batches. */
void frames_update(frame_analysis *frames);

/* Updates, and finds the causes and the changes. */
void frames_finish(frame_analysis *frames);

/* Of the frame times; 0 if no frame is whole. See histogram.h for the error, which is the fine one. */
static inline uint64_t frames_percentile(frame_analysis *frames, unsigned percent)
{
    return histogram_percentile(&frames->durations, percent, frames->min, frames->max);
}

/* See frame_explainer.h. */
static inline frame_explanation frame_explain(frame_analysis *frames, const frame *one)
{
    return explain_frame(&frames->explainer, one);
}

static inline bool frames_can_explain(const frame_analysis *frames)
{
    return can_explain(&frames->explainer);
}

/* Keeps a list of up to `limit` frames in the order of `worst`. */
void rank_frame(const frame **list, size_t *count, size_t limit, const frame *offered);

void frames_free(frame_analysis *frames);

/* frame_details.c: what else happened in a frame. Each function but the last returns an array that the caller
 * frees. */

/* What each other thread's names cost meanwhile, the greatest self time first. See a cost_sheet's
 * `rough_below`. */
name_cost *frame_other_work(frame_analysis *frames, const frame *one, size_t *count, uint64_t *rough_below);

/* A mark has only a count, and its name is among the analysis's `marks`. */
typedef struct frame_item {
    uint32_t name;
    variable_summary values;
} frame_item;

/* The EVENT_VARIABLE or EVENT_MARK of its own thread, by name, in the order they first came. */
frame_item *frame_items(const frame_analysis *frames, const frame *one, event_kind kind, size_t *count);

/* The stretches outside all frames, in threads that have frames, that are unfinished or long and mostly in
 * zones. Each has the `number` of the frame before it, and the `name` of the zone to blame. */
frame *stalls_outside_frames(frame_analysis *frames, size_t *count);

/* The mean of a variable's last finite value in the frames around this one, or NaN. */
double variable_nearby(const frame_analysis *frames, const frame *one, uint32_t name);

/* frame_words.c: what the analysis found, in the words that both `tprof frames` and the report use. None ends
 * in a full stop, and names are not escaped. */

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
