#include "commands.h"
#include "frames_output.h"

#include <stdlib.h>

enum { KEY_WORST = FIRST_ANALYSIS_KEY, KEY_ZONES, KEY_TABLE };
enum { DEFAULT_WORST = 5, DEFAULT_ZONES = 5 };

#define NO_TABLE FRAMES_TABLE_COUNT

typedef struct frames_run {
    frame_analysis frames;
    frames_view view;
    frames_table chosen;
    table every_frame;
    live_report live;
    bool is_live;
} frames_run;

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    static const char *const tables[] = {"summary",       "worst",      "zones", "variables", "marks",
                                         "other-threads", "unfinished", "all",   NULL};
    frames_run *run = state->input;
    if (key == KEY_WORST)
        run->frames.worst.limit = (size_t)count_argument("--worst", argument, 0, MAX_WORST_FRAMES);
    else if (key == KEY_ZONES)
        run->view.zone_limit = (size_t)count_argument("--zones", argument, 1, UINT32_MAX);
    else if (key == KEY_TABLE)
        run->chosen = (frames_table)word_argument("--table", argument, tables);
    else
        return parse_frame_option(&run->frames.rule, key, argument);
    return 0;
}

static void take(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    frames_run *run = whole->context;
    if (whole->is_live && !run->is_live && run->chosen == NO_TABLE) {
        run->is_live = true;
        live_begin(&run->live);
    }
    run->frames.logs_zones = whole->has_many_threads && run->chosen != FRAMES_ALL;
    frames_take(&run->frames, thread->index, events, count);
    if (run->is_live)
        live_poll(&run->live);
}

static void list_frame(void *context, const frame *ended)
{
    frames_run *run = context;
    if (run->every_frame.out == NULL)
        begin_every_frame(&run->every_frame, run->view.format);
    print_frame_row(&run->every_frame, ended);
}

static int by_top_level_calls(const void *left, const void *right, void *context)
{
    const name_history *history = context;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    int order = COMPARE(history[b].top_level_calls, history[a].top_level_calls);
    return order != 0 ? order : COMPARE(a, b);
}

static void suggest_frames(const frame_analysis *frames)
{
    uint32_t *ids = allocate(frames->names->count, sizeof *ids);
    size_t count = 0;
    for (uint32_t i = 0; i < frames->history_count; i++)
        if (frames->history[i].top_level_calls > 0)
            ids[count++] = i;
    qsort_r(ids, count, sizeof *ids, by_top_level_calls, frames->history);
    name_text *names = allocate(count, sizeof *names);
    for (size_t i = 0; i < count; i++)
        names[i] = name_of(frames->names, ids[i]);
    report_no_frames(&frames->rule, names, count);
    free(names);
    free(ids);
}

static void print_result(frames_run *run)
{
    if (run->chosen == FRAMES_ALL) {
        if (run->every_frame.out == NULL)
            begin_every_frame(&run->every_frame, run->view.format);
    } else if (run->chosen != NO_TABLE) {
        print_frames_table(&run->view, run->chosen);
    } else if (run->view.format == FORMAT_TEXT) {
        print_frames_text(&run->view);
    } else if (run->view.format == FORMAT_CSV) {
        print_frames_table(&run->view, FRAMES_WORST);
    } else {
        for (frames_table which = FRAMES_SUMMARY; which < FRAMES_ALL; which++)
            print_frames_table(&run->view, which);
    }
    if (run->frames.durations.count + run->frames.cut_count == 0)
        suggest_frames(&run->frames);
}

int run_frames(int argc, char **argv)
{
    static const struct argp_option options[] = {
        FRAME_OPTIONS,
        {"worst", KEY_WORST, "N", 0, "Explain the N slowest frames; by default, 5", 0},
        {"zones", KEY_ZONES, "N", 0, "List up to N zones for each; by default, 5", 0},
        {"table", KEY_TABLE, "NAME", 0,
         "Only one table: summary, worst (the default in csv), zones, variables, marks, other-threads, "
         "unfinished, or all, which lists every frame as it ends",
         0},
        {0}};
    static const struct argp own = {
        .options = options,
        .parser = parse_option,
        .args_doc = "FILE...",
        .doc =
            "Show which frames were slow, and the zones whose self time grew most against the median frame's."
            "\vOn a pipe, slow frames are also reported as they happen, and Ctrl-C gives the result so far. "
            "Percentiles are exact up to 4096 frames, and within 0.4% beyond."};
    name_table names = {0};
    frames_run run = {.frames = {.names = &names,
                                 .worst.limit = DEFAULT_WORST,
                                 .unfinished.limit = MAX_WORST_FRAMES,
                                 .context = &run},
                      .view = {.frames = &run.frames, .zone_limit = DEFAULT_ZONES},
                      .chosen = NO_TABLE,
                      .live.view = &run.view};
    shared_options shared =
        parse_command_line(&own, &run, TAKES_FILES | TAKES_RANGE | TAKES_FORMAT, argc, argv);
    capture whole = {
        .options = &shared.capture, .view = VIEW_ANALYSIS, .names = &names, .receive = take, .context = &run};
    run.view.whole = &whole;
    run.view.format = shared.format;
    run.frames.on_frame = run.chosen == FRAMES_ALL ? list_frame : NULL;
    int status = capture_read(&whole);
    live_end(&run.live);
    print_result(&run);
    frames_free(&run.frames);
    name_table_free(&names);
    capture_free(&whole);
    return status;
}
