/* Which frames were slow, and why: in one pass, and in memory that does not grow with the frames.
 *
 *     frame_analysis frames = {.names = &names, .worst.limit = 5, .logs_zones = true};
 *     ... frames_take(&frames, thread->index, events, count) for each batch of VIEW_ANALYSIS ...
 *     ... for each of frames.worst.frames: frame_growth, frame_timeline, frame_other_work ...
 *     frames_free(&frames);
 *
 * Results may be asked for between batches too. Times are in nanoseconds. A frame that is cut counts in no
 * percentile and no typical figure, but may be among the worst. */
#ifndef TOOLS_ANALYSIS_FRAMES_H
#define TOOLS_ANALYSIS_FRAMES_H

#include "frame.h"
#include "frame_rule.h"
#include "histogram.h"
#include "pairs.h"
#include "zone_log.h"

#define MAX_WORST_FRAMES 1000

/* A frame that takes more than this many times the median is a spike. */
#define SPIKE_FACTOR 1.5

/* What the whole frames say about one name. */
typedef struct name_history {
    histogram self, calls; /* one value for each frame that has such a zone */
    double value_sum;      /* of a variable's last value, in each frame where that is finite */
    uint64_t value_count;
    uint64_t top_level_calls; /* in or out of frames */

    /* Private. */
    uint64_t typical_self, typical_calls, typical_as_of;
} name_history;

/* Zero it, and set `names` and what else you need of the first group. */
typedef struct frame_analysis {
    name_table *names; /* the capture's; the text of marks is added */
    frame_rule rule;
    frame_list worst;      /* with a limit of at most MAX_WORST_FRAMES */
    frame_list unfinished; /* frames still open when their thread ended, however short */
    frame_list recent;     /* the slowest since the caller last cleared it */
    bool logs_zones;       /* for frame_timeline and frame_other_work */
    void (*on_frame)(void *context, const frame *ended);
    void *context;

    name_history *history; /* by name, as far as the last that was taken */
    size_t history_count;
    histogram durations;      /* of the whole frames, which `durations.count` counts */
    uint64_t total, min, max; /* likewise */
    uint64_t cut_count;
    uint64_t last_time; /* of any event */

    /* Private. */
    size_t history_capacity;
    struct frame_thread *threads;
    size_t thread_count, thread_capacity;
    pair_table item_ids; /* of a thread's zone, variable or mark */
    uint32_t *places;    /* by item: where it last was in its frame's array */
    size_t place_count, place_capacity;
    zone_log log;
} frame_analysis;

void frames_take(frame_analysis *frames, unsigned thread, const capture_event *events, size_t count);

/* Of the frame times; 0 if no frame is whole. See histogram.h for the error, which is the fine one. */
static inline uint64_t frames_percentile(frame_analysis *frames, unsigned percent)
{
    return histogram_percentile(&frames->durations, percent, frames->min, frames->max);
}

/* The time beyond which a frame is a spike, and how many whole frames are. */
uint64_t frames_spike_time(frame_analysis *frames);
uint64_t frames_spike_count(frame_analysis *frames);

/* A typical figure is the median over the whole frames. */
typedef struct zone_growth {
    const frame_zone *zone;
    uint64_t typical_self, typical_calls;
    uint64_t growth; /* of the self time */
} zone_growth;

/* Each of the next three returns an array that the caller frees. */

/* The names that took more self time than is typical, the greatest growth first. */
zone_growth *frame_growth(frame_analysis *frames, const frame *slow, size_t *count);

/* For one of the worst: every thread's zones that overlap it, with their whole times. They are ordered by
 * thread, and then as they ended. See the frame's `unlogged_below`. */
logged_zone *frame_timeline(const frame_analysis *frames, const frame *slow, size_t *count);

typedef struct other_work {
    uint32_t thread, name;
    uint64_t calls;
    uint64_t self; /* the part within the frame's time */
} other_work;

/* For one of the worst: what the other threads did meanwhile, the greatest self time first. */
other_work *frame_other_work(const frame_analysis *frames, const frame *slow, size_t *count);

void frames_free(frame_analysis *frames);

#endif
