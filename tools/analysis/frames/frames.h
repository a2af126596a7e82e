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
#include "frame_intake.h"
#include "tools/analysis/histogram.h"

#define MAX_WORST_FRAMES 1000
#define MOST_FRAMES 10000000

/* Zero it, and set the first group. */
typedef struct frame_analysis {
    name_table *names; /* the capture's */
    frame_rule rule;
    size_t worst_limit; /* at most MAX_WORST_FRAMES */
    bool keeps_choice;  /* may be set at any time: frames once chosen stay so */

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

#endif
