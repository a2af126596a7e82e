#include "commands.h"

#include "tools/report/report.h"

static void take(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    report_take(whole->context, thread->index, events, count);
}

int run_report(int argc, char **argv)
{
    report page;
    report_init(&page);
    page.frames.rule.guessing = GUESS_PLAUSIBLE;
    const command_line line = {
        "-o OUT.html FILE...",
        "Write one HTML page, under 5 MB and needing no network, with the frames and why they were slow, "
        "a timeline, the statistics, the tree and the variables.",
        .takes = TAKES_FILES | TAKES_RANGE | TAKES_BY_SITE | TAKES_OUTPUT | TAKES_PACE,
        .frames = &page.frames.rule};
    shared_options shared = parse_command_line(&line, argc, argv);
    if (shared.output == NULL)
        die("report needs -o OUT.html");
    output *out = output_open(shared.output);
    capture whole = {.options = &shared.capture,
                     .view = VIEW_ANALYSIS,
                     .names = &page.names,
                     .receive = take,
                     .context = &page,
                     .reads_all_threads = true};
    page.frames.whole = &whole;
    int status = capture_read(&whole);
    report_finish(&page);
    if (status == EXIT_FINE)
        status = report_frame_choice(&page.frames);
    if (status == EXIT_FINE || (status == EXIT_AT_FAULT && whole.event_count > 0)) {
        write_page(&page, &whole, status != EXIT_FINE, out);
        output_close(out, status);
    } else {
        output_discard(out);
    }
    free(page.frames.rule.idle.words);
    report_free(&page);
    capture_free(&whole);
    return status;
}
