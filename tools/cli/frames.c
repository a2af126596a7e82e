#include "commands.h"
#include "frames_output.h"

#include <stdlib.h>

enum { KEY_WORST = FIRST_ANALYSIS_KEY, KEY_ZONES, KEY_TABLE };
enum { DEFAULT_WORST = 5, DEFAULT_ZONES = 5 };

typedef struct frames_run {
    frame_analysis frames;
    frames_view view;
    live_report live;
} frames_run;

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    static const char *const tables[] = {"summary",    "changes",   "causes", "worst",
                                         "zones",      "variables", "marks",  "other-threads",
                                         "unfinished", "outside",   "all",    NULL};
    frames_run *run = state->input;
    if (key == KEY_WORST)
        run->frames.worst_limit = (size_t)count_argument("--worst", argument, 0, MAX_WORST_FRAMES);
    else if (key == KEY_ZONES)
        run->view.zone_limit = (size_t)count_argument("--zones", argument, 1, UINT32_MAX);
    else if (key == KEY_TABLE)
        run->view.chosen = (frames_table)word_argument("--table", argument, tables);
    else
        return parse_frame_option(&run->frames.rule, key, argument);
    return 0;
}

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
    static const struct argp_option options[] = {
        FRAME_OPTIONS,
        {"worst", KEY_WORST, "N", 0, "Explain the N slowest frames; by default, 5", 0},
        {"zones", KEY_ZONES, "N", 0, "List up to N zones for each; by default, 5", 0},
        {"table", KEY_TABLE, "NAME", 0,
         "Only one table: summary, changes, causes, worst (the default in csv), zones, variables, marks, "
         "other-threads, unfinished, outside, or all, which lists every frame",
         0},
        {0}};
    static const struct argp own = {
        .options = options,
        .parser = parse_option,
        .args_doc = "FILE...",
        .doc =
            "Show which frames were slow and why, against the frames around them, and any lasting change."
            "\vOn a pipe, slow frames are also reported as they happen, and Ctrl-C gives the result so far. "
            "Percentiles are exact up to 4096 frames, and within 0.4% beyond."};
    name_table names = {0};
    frames_run run = {.frames = {.names = &names, .worst_limit = DEFAULT_WORST},
                      .view = {.frames = &run.frames, .zone_limit = DEFAULT_ZONES, .chosen = NO_TABLE},
                      .live.view = &run.view};
    shared_options shared =
        parse_command_line(&own, &run, TAKES_FILES | TAKES_RANGE | TAKES_FORMAT, argc, argv);
    capture whole = {
        .options = &shared.capture, .view = VIEW_ANALYSIS, .names = &names, .receive = take, .context = &run};
    run.view.whole = &whole;
    run.view.format = shared.format;
    int status = capture_read(&whole);
    frames_finish(&run.frames);
    int choice_status = report_frame_choice(&run.frames);
    live_end(&run.live);
    if (choice_status == EXIT_FINE)
        print_result(&run);
    free(run.live.reported);
    frames_free(&run.frames);
    name_table_free(&names);
    capture_free(&whole);
    return status != EXIT_FINE ? status : choice_status;
}
