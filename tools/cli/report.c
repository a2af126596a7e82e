#include "analysis_options.h"
#include "commands.h"

#include "tools/base/output_file.h"
#include "tools/report/page.h"

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    return parse_frame_option(state->input, key, argument);
}

static void take(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    report_take(whole->context, thread->index, events, count);
}

int run_report(int argc, char **argv)
{
    static const struct argp_option options[] = {FRAME_OPTIONS, {0}};
    static const struct argp own = {
        .options = options,
        .parser = parse_option,
        .args_doc = "-o OUT.html FILE...",
        .doc =
            "Write one HTML page, under 5 MB and needing no network, with the frames and why they were slow, "
            "a timeline, the statistics, the tree and the variables."};
    report page;
    report_init(&page);
    page.frames.rule.guessing = GUESS_PLAUSIBLE;
    shared_options shared =
        parse_command_line(&own, &page.frames.rule, TAKES_FILES | TAKES_RANGE | TAKES_OUTPUT, argc, argv);
    if (shared.output == NULL)
        die("report needs -o OUT.html");
    output *out = output_open(shared.output);
    capture whole = {.options = &shared.capture,
                     .view = VIEW_ANALYSIS,
                     .names = &page.names,
                     .receive = take,
                     .context = &page};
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
    report_free(&page);
    capture_free(&whole);
    return status;
}
