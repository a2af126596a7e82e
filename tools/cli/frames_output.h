/* How `tprof frames` shows its results: as prose, as tables, and while a program is running. */
#ifndef TOOLS_CLI_FRAMES_OUTPUT_H
#define TOOLS_CLI_FRAMES_OUTPUT_H

#include "analysis_options.h"

#include "tools/analysis/frames.h"

typedef struct frames_view {
    const capture *whole;
    frame_analysis *frames;
    table_format format;
    size_t zone_limit; /* the most zones to list for one frame */
} frames_view;

typedef enum frames_table {
    FRAMES_SUMMARY,
    FRAMES_WORST,
    FRAMES_ZONES,
    FRAMES_VARIABLES,
    FRAMES_MARKS,
    FRAMES_OTHER_THREADS,
    FRAMES_UNFINISHED,
    FRAMES_ALL,
    FRAMES_TABLE_COUNT
} frames_table;

void print_frames_text(const frames_view *view);

/* One line each. */
void describe_frame_times(output *out, frame_analysis *frames);
void describe_spike(output *out, const frames_view *view, const frame *slow);

/* Any but FRAMES_ALL. */
void print_frames_table(const frames_view *view, frames_table which);

/* FRAMES_ALL, a row at a time. */
void begin_every_frame(table *rows, table_format format);
void print_frame_row(table *rows, const frame *ended);

/* JSON records whose kinds set them apart from those of the result. */
void print_live_summary(const frames_view *view);
void print_live_spike(const frames_view *view, const frame *slow);

/* Zero it, and set the view. */
typedef struct live_report {
    const frames_view *view;
    double next_report, next_summary; /* in seconds */
    uint64_t summarised_frames;
} live_report;

/* After this, reports come when the pipe falls silent, and an interrupt ends the input, not the command. */
void live_begin(live_report *live);

/* Reports what is new, if that is due. */
void live_poll(live_report *live);

void live_end(live_report *live);

#endif
