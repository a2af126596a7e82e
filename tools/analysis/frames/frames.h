/* Which frames were slow, and why. Every command that speaks of frames has them from here.
 *
 *     frame_analysis frames = {.whole = &whole, .worst_limit = 5};
 *     ... frames_take(&frames, thread->index, events, count) for each batch of VIEW_ANALYSIS ...
 *     frames_finish(&frames);
 *     ... explain_frame(&frames, frames.worst[0]), or any other frame ...
 *     frames_free(&frames);
 *
 * As the capture is read, its events are only logged (zone_log.h), and its names tallied. The tallies say
 * what the frames are (frame_choice.h). One pass over the log finds them, with their waits. The wait that
 * keeps time is their slack, and what is left, the busy time, shows the spikes and the lasting changes. Only
 * frames that need explaining are read again, each beside a typical one (frame_paths.h).
 *
 * A frame that is cut counts in no percentile and no typical figure, but may be among the worst. Pointers to
 * frames last until the next update. */
#ifndef TOOLS_ANALYSIS_FRAMES_FRAMES_H
#define TOOLS_ANALYSIS_FRAMES_FRAMES_H

#include "frame_choice.h"
#include "frame_paths.h"
#include "tools/analysis/histogram.h"
#include "tools/capture/capture.h"

/* frame_intake.c: logs every event, and tallies what could be frames. */

/* A zeroed one is empty. */
typedef struct frame_intake {
    zone_log log;
    frame_evidence evidence;
    frame_evidence unused; /* of the threads that may have no frames */
    name_table marks;      /* a mark's `name` in the log is a number in this */

    /* Private. */
    zone_stack *stacks;
    size_t stack_count, stack_capacity;
} frame_intake;

void intake_take(frame_intake *intake, unsigned thread, const capture_event *events, size_t count,
                 bool may_have_frames);

/* Call before reading the evidence or the log. `names` are the capture's. */
void intake_settle(frame_intake *intake, const name_table *names);

void intake_free(frame_intake *intake);

/* frame_track.c: finds one thread's frames in the log. */

/* What a name is to the search, as the bits of the records that must stop it when that name runs next. */
enum { ANY_ROLE = RECORD_NOTE, FRAME_ROLE = RECORD_START, WAIT_ROLE = RECORD_START | RECORD_END };

typedef struct frame_filter {
    frame_source source;
    size_t level;         /* or 0 */
    const bool *matches;  /* by name + 1, among the source's names */
    const uint8_t *roles; /* by name + 1 */
} frame_filter;

/* Adds the frames that have ended since the last call, but at most so many. The filter must mean the same
 * each time. */
void find_frames(frame_track *track, zone_log *log, unsigned thread, const frame_filter *filter, size_t most);

/* frame_pace.c: finds the wait that paces a thread's frames, their period and their slack. */

void find_pace(frame_track *track, frame_paths *paths, uint64_t budget);

/* frame_spikes.c: finds the running median, the spikes and the missed frames. */

void find_spikes(frame_track *track);

/* What a frame is compared with: a neighbour whose busy time is the running median. Where missing the budget
 * is usual, it is the track's `good_frame`. May be NULL. */
const frame *typical_frame(const frame_track *track, const frame *one);

/* A spike's busy time beyond that frame's, or else beyond the budget. */
uint64_t time_lost(const frame_track *track, const frame *spike);

/* frames.c: the analysis as a whole. */

#define MAX_WORST_FRAMES 1000
#define MOST_FRAMES 10000000

/* Zero it, and set the first group. */
typedef struct frame_analysis {
    const capture *whole; /* which has `names`. Only the thread that its options choose has frames */
    frame_rule rule;
    uint64_t worst_limit; /* at most MAX_WORST_FRAMES */
    bool keeps_choice;    /* may be set at any time: frames once chosen stay so */

    /* As of the last update, and until the next batch. */
    frame_intake intake;
    frame_paths paths;
    frame_choice choice;
    uint64_t choice_count; /* each new choice starts the frames afresh */
    frame_track *threads;  /* by index */
    size_t thread_count;
    const frame_track *main;  /* the one with the most frames, or NULL if none has any */
    histogram durations;      /* of the whole frames, which `durations.count` counts */
    uint64_t total, min, max; /* likewise */
    uint64_t cut_count, spike_count, missed_count;
    const frame **worst; /* the busiest first; of equal ones, the earliest */
    size_t worst_count;

    /* Once it is finished. */
    spike_group *causes; /* the missed first, then by time lost. They lack spikes that were not explained */
    lasting_change *changes;
    size_t cause_count, change_count;

    /* Private. */
    uint64_t work_limit;
    bool *matches, *is_wait;
    uint8_t *roles;
    size_t thread_capacity, match_count, match_capacity, wait_count, wait_capacity, role_capacity;
    name_growth *growths;
    size_t growth_capacity;
} frame_analysis;

void frames_take(frame_analysis *frames, unsigned thread, const capture_event *events, size_t count);

/* Finds and judges the frames so far. It may be called between batches. */
void frames_update(frame_analysis *frames);

/* Updates, and finds the causes and the changes. */
void frames_finish(frame_analysis *frames);

static inline uint64_t frame_total(const frame_analysis *frames)
{
    return frames->durations.count + frames->cut_count;
}

/* Of the frames' lengths; 0 if none is whole. See histogram.h for the error, which is the fine one. */
static inline uint64_t frames_percentile(frame_analysis *frames, unsigned percent)
{
    return histogram_percentile(&frames->durations, percent, frames->min, frames->max);
}

static inline bool is_wait(const frame_analysis *frames, uint32_t name)
{
    return frames->is_wait[name + 1];
}

/* False once explanations have read the log many times over, as masses of overlapping frames make them. */
static inline bool can_explain(const frame_analysis *frames)
{
    return frames->intake.log.work < frames->work_limit;
}

/* Starts that count afresh. */
void allow_explanations(frame_analysis *frames);

/* Keeps a list of up to `limit` frames in the order of `worst`. */
void rank_frame(const frame **list, size_t *count, size_t limit, const frame *offered);

void frames_free(frame_analysis *frames);

/* frame_blame.c: why some frames took longer than others. */

enum { MOST_SAMPLES = 15 };

/* Frames of one thread, whose mean is compared. */
typedef struct frame_sample {
    const frame *frames[MOST_SAMPLES];
    size_t count;
} frame_sample;

frame_explanation explain_difference(frame_analysis *frames, const frame_sample *now,
                                     const frame_sample *typical);
frame_explanation explain_frame(frame_analysis *frames, const frame *one);

/* Of the last explanation: the parts of the frame that changed, the culprit first and then by growth. The
 * growths add up to what was lost. They last until the next call. */
const name_growth *explain_names(frame_analysis *frames, const frame_explanation *found, size_t *count);

/* The same, but only the culprit and those others that grew or shrank most, and by more than a trifle. */
const name_growth *explain_notable_names(frame_analysis *frames, const frame *one,
                                         const frame_explanation *found, size_t most, size_t *count,
                                         int64_t *rest);

/* frame_changes.c: finds where a thread's frames became slower or faster and stayed so. */

/* A change lasts for at least this part of a thread's frames, so there are fewer than this many. */
enum { MOST_CHANGES = 20 };

/* Fills `changes` in the order of their frames, and returns how many there are. */
size_t find_changes(frame_analysis *frames, const frame_track *track, lasting_change *changes);

/* Of the busy times of the whole frames among some; 0 if there are none. */
typedef struct quartiles {
    uint64_t low, median, high;
} quartiles;

quartiles busy_quartiles(const frame *first, const frame *end);

/* frame_details.c: what else happened in a frame. The caller frees each array. */

typedef struct other_work {
    uint32_t thread, name; /* NO_NAME for a thread that was in no zone */
    uint64_t calls, self;
} other_work;

/* What each other thread's names cost meanwhile, the greatest self time first. */
other_work *frame_other_work(frame_analysis *frames, const frame *one, size_t *count);

void sort_other_work(other_work *work, size_t count);

/* A mark has only a count and a last time, and its name is among the analysis's `marks`. */
typedef struct frame_item {
    uint32_t name;
    variable_summary values;
} frame_item;

/* The EVENT_VARIABLE or EVENT_MARK of its own thread, by name, in the order they first came. */
frame_item *frame_items(frame_analysis *frames, const frame *one, event_kind kind, size_t *count);

/* The stretches outside all frames, in threads that have frames, that are unfinished or long and mostly in
 * zones. Each has the `number` of the frame before it. */
frame *stalls_outside_frames(frame_analysis *frames, size_t *count);
uint32_t zone_of_stall(frame_analysis *frames, const frame *stall);

/* The names of the zones that were taken for waits. */
uint32_t *frames_waits(const frame_analysis *frames, size_t *count);

/* The mean of a variable's last finite value in the frames around this one, or NaN. */
double variable_nearby(frame_analysis *frames, const frame *one, uint32_t name);

#endif
