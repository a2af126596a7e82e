/* How `tprof frames` shows its results: as prose, as tables, and while a program is running. */
#ifndef TOOLS_CLI_FRAMES_OUTPUT_H
#define TOOLS_CLI_FRAMES_OUTPUT_H

#include "commands.h"

typedef enum frames_table {
    SUMMARY_TABLE,
    CHANGES_TABLE,
    CAUSES_TABLE,
    WORST_TABLE,
    ZONES_TABLE,
    VARIABLES_TABLE,
    MARKS_TABLE,
    OTHER_THREADS_TABLE,
    UNFINISHED_TABLE,
    OUTSIDE_TABLE,
    WAITS_TABLE,
    ALL_TABLE,
    NO_TABLE
} frames_table;

typedef struct frames_view {
    frame_analysis *frames;
    table_format format;
    frames_table chosen;
    uint64_t zone_limit; /* the most zones to list for one frame */
} frames_view;

void print_findings(frame_analysis *frames);

/* Each of the worst frames. */
void print_explanations(const frames_view *view, bool follows_findings);

/* One line. */
void describe_spike(output *out, const frames_view *view, const frame *slow);

/* Any but ALL_TABLE. */
void print_frames_table(const frames_view *view, frames_table which);

/* ALL_TABLE, a row at a time. */
void begin_every_frame(table *rows, table_format format);
void print_frame_row(table *rows, const frame *ended);

/* JSON records whose kinds set them apart from those of the result. */
void print_live_summary(const frames_view *view);
void print_live_spike(const frames_view *view, const frame *slow);

/* Zero it, and set the first group. */
typedef struct live_report {
    frame_analysis *frames;
    const frames_view *view; /* for reports of spikes; or NULL */
    void (*list)(void *context,
                 const frame *ended); /* if not NULL, it gets each frame in place of any report */
    void *context;

    /* Private. */
    double next_report, next_summary; /* in seconds */
    uint64_t summarised_frames, seen_events;
    size_t *reported; /* by thread: how many of its frames */
    size_t reported_count, reported_capacity;
    uint64_t choice_count; /* that those frames belong to */
} live_report;

/* Reports what is new, if that is due. After the first call, reports also come when the pipe falls silent,
 * and an interrupt ends the input, not the command. */
void live_poll(live_report *live);

/* After the last update. `list` gets the frames that it has not had. */
void live_end(live_report *live);

#endif
