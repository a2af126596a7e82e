#include "frames_output.h"
#include "results.h"

#include <inttypes.h>

enum { DEFAULT_WORST = 5, DEFAULT_ZONES = 5 };

typedef struct frames_run {
    frame_analysis frames;
    frames_view view;
    live_report live;
    table every_frame;
    uint64_t explained; /* a frame's number, or 0 */
} frames_run;

static void take(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    frames_run *run = whole->context;
    frames_take(&run->frames, thread->index, events, count);
    if (whole->is_live)
        live_poll(&run->live);
}

static void list_frame(void *context, const frame *ended)
{
    frames_run *run = context;
    if (run->every_frame.out == NULL)
        begin_every_frame(&run->every_frame, run->view.format);
    if (ended != NULL)
        print_frame_row(&run->every_frame, ended);
}

/* Puts the frames of that number in place of the worst. */
static void choose_explained(frame_analysis *frames, uint64_t number)
{
    frames->worst_count = 0;
    for (size_t i = 0; i < frames->thread_count; i++)
        if (number <= frames->threads[i].count)
            rank_frame(frames->worst, &frames->worst_count, frames->worst_limit,
                       &frames->threads[i].frames[number - 1]);
    if (frames->worst_count == 0)
        die("--explain: there is no frame %" PRIu64 "; the last is %zu", number,
            frames->main != NULL ? frames->main->count : 0);
}

/* The findings have a line for the scheduler's spikes, which is all that a reader can use. */
static void pass_over_scheduler(frame_analysis *frames)
{
    frames->worst_count = 0;
    for (size_t thread = 0; thread < frames->thread_count; thread++)
        for (size_t i = frames->threads[thread].count; i-- > 0;)
            if (frames->threads[thread].frames[i].cause.kind != CAUSE_SCHEDULER)
                rank_frame(frames->worst, &frames->worst_count, frames->worst_limit,
                           &frames->threads[thread].frames[i]);
}

static void print_result(frames_run *run)
{
    if (run->explained != 0)
        choose_explained(&run->frames, run->explained);
    if (run->view.chosen == ALL_TABLE) {
        list_frame(run, NULL);
    } else if (run->view.chosen != NO_TABLE) {
        print_frames_table(&run->view, run->view.chosen);
    } else if (run->view.format == FORMAT_TEXT) {
        if (run->explained == 0) {
            print_findings(&run->frames);
            pass_over_scheduler(&run->frames);
        }
        print_explanations(&run->view, run->explained == 0);
    } else if (run->view.format == FORMAT_CSV) {
        print_frames_table(&run->view, WORST_TABLE);
    } else {
        for (frames_table which = SUMMARY_TABLE; which < ALL_TABLE; which++)
            print_frames_table(&run->view, which);
    }
}

int run_frames(int argc, char **argv)
{
    static const char *const tables[] = {
        "summary",       "changes",    "causes",  "worst", "zones", "variables", "marks",
        "other-threads", "unfinished", "outside", "waits", "all",   NULL};
    name_table names = {0};
    frames_run run = {.frames = {.worst_limit = DEFAULT_WORST},
                      .view = {.frames = &run.frames, .zone_limit = DEFAULT_ZONES, .chosen = NO_TABLE},
                      .live = {.frames = &run.frames, .context = &run}};
    const command_option options[] = {
        {"worst", "N", "Explain the N slowest frames; by default, 5", .count = &run.frames.worst_limit,
         .most = MAX_WORST_FRAMES},
        {"explain", "N", "Explain frame N, in place of those", .count = &run.explained, .least = 1,
         .most = MOST_FRAMES},
        {"zones", "N", "List up to N zones for each; by default, 5", .count = &run.view.zone_limit,
         .least = 1, .most = UINT32_MAX},
        {"table", "NAME",
         "Only one table: summary, changes, causes, worst (the default in csv), zones, variables, marks, "
         "other-threads, unfinished, outside, waits, or all, which lists every frame",
         .choice = &run.view.chosen, .words = tables},
        {0}};
    const command_line line = {
        "FILE...",
        "Show which frames were slow and why, against the frames around them, and any lasting change."
        "\vOn a pipe, slow frames are also reported as they happen, and Ctrl-C gives the result so far. "
        "Percentiles are exact up to 4096 frames, and within 0.4% beyond.",
        .takes = TAKES_FILES | TAKES_RANGE | TAKES_BY_SITE | TAKES_FORMAT | TAKES_PACE,
        .frames = &run.frames.rule, .options = options};
    shared_options shared = parse_command_line(&line, argc, argv);
    capture whole = {.options = &shared.capture,
                     .view = VIEW_ANALYSIS,
                     .names = &names,
                     .receive = take,
                     .context = &run,
                     .reads_all_threads = true};
    run.frames.whole = &whole;
    run.frames.worst_limit = run.explained != 0 ? MAX_WORST_FRAMES : run.frames.worst_limit;
    run.live.view = run.view.chosen == NO_TABLE && run.explained == 0 ? &run.view : NULL;
    run.live.list = run.view.chosen == ALL_TABLE ? list_frame : NULL;
    run.view.format = shared.format;
    int status = capture_read(&whole);
    frames_finish(&run.frames);
    int choice_status = report_frame_choice(&run.frames);
    live_end(&run.live);
    if (choice_status == EXIT_FINE)
        print_result(&run);
    free(run.frames.rule.idle.words);
    frames_free(&run.frames);
    name_table_free(&names);
    capture_free(&whole);
    return status != EXIT_FINE ? status : choice_status;
}
