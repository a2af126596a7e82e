#include "frames_output.h"
#include "results.h"

#include <stdlib.h>

enum { DEFAULT_WORST = 5, DEFAULT_ZONES = 5 };

typedef struct frames_run {
    frame_analysis frames;
    frames_view view;
    live_report live;
} frames_run;

static void take(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    frames_run *run = whole->context;
    frames_take(&run->frames, thread->index, events, count);
    if (whole->is_live)
        live_poll(&run->live);
}

static void print_result(frames_run *run)
{
    if (run->view.chosen == ALL_TABLE) {
        list_new_frames(&run->live);
    } else if (run->view.chosen != NO_TABLE) {
        print_frames_table(&run->view, run->view.chosen);
    } else if (run->view.format == FORMAT_TEXT) {
        print_frames_text(&run->view);
    } else if (run->view.format == FORMAT_CSV) {
        print_frames_table(&run->view, WORST_TABLE);
    } else {
        for (frames_table which = SUMMARY_TABLE; which < ALL_TABLE; which++)
            print_frames_table(&run->view, which);
    }
}

int run_frames(int argc, char **argv)
{
    static const char *const tables[] = {"summary",    "changes",   "causes", "worst",
                                         "zones",      "variables", "marks",  "other-threads",
                                         "unfinished", "outside",   "all",    NULL};
    name_table names = {0};
    frames_run run = {.frames = {.names = &names, .worst_limit = DEFAULT_WORST},
                      .view = {.frames = &run.frames, .zone_limit = DEFAULT_ZONES, .chosen = NO_TABLE},
                      .live.view = &run.view};
    const command_option options[] = {
        {"worst", "N", "Explain the N slowest frames; by default, 5", .count = &run.frames.worst_limit,
         .most = MAX_WORST_FRAMES},
        {"zones", "N", "List up to N zones for each; by default, 5", .count = &run.view.zone_limit,
         .least = 1, .most = UINT32_MAX},
        {"table", "NAME",
         "Only one table: summary, changes, causes, worst (the default in csv), zones, variables, marks, "
         "other-threads, unfinished, outside, or all, which lists every frame",
         .choice = &run.view.chosen, .words = tables},
        {0}};
    const command_line line = {
        "FILE...",
        "Show which frames were slow and why, against the frames around them, and any lasting change."
        "\vOn a pipe, slow frames are also reported as they happen, and Ctrl-C gives the result so far. "
        "Percentiles are exact up to 4096 frames, and within 0.4% beyond.",
        .takes = TAKES_FILES | TAKES_RANGE | TAKES_BY_SITE | TAKES_FORMAT, .frames = &run.frames.rule,
        .options = options};
    shared_options shared = parse_command_line(&line, argc, argv);
    capture whole = {
        .options = &shared.capture, .view = VIEW_ANALYSIS, .names = &names, .receive = take, .context = &run};
    run.view.whole = &whole;
    run.view.format = shared.format;
    int status = capture_read(&whole);
    frames_finish(&run.frames);
    int choice_status = report_frame_choice(&run.frames);
    live_end(&run.live);
    if (shared.format == FORMAT_TEXT && run.view.chosen == NO_TABLE)
        explain_dump(&whole);
    if (choice_status == EXIT_FINE)
        print_result(&run);
    free(run.live.reported);
    frames_free(&run.frames);
    name_table_free(&names);
    capture_free(&whole);
    return status != EXIT_FINE ? status : choice_status;
}
