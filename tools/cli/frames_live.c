#include "frames_output.h"

#include "tools/base/input.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { SPIKES_PER_REPORT = 3 };

/* In seconds. A file piped in whole has usually ended before the first report is due. */
static const double first_delay = 1, report_interval = 0.25, summary_interval = 5;

static double now(void)
{
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    return (double)clock.tv_sec + (double)clock.tv_nsec / 1e9;
}

/* A CSV file holds one table, so what is live goes beside it. */
static void print_line(const frames_view *view, output *line)
{
    if (view->format == FORMAT_CSV)
        message("%.*s", (int)line->used, line->buffer);
    else
        output_format(standard_output(), "%.*s\n", (int)line->used, line->buffer);
    free(line->buffer);
}

static void report_spike(const frames_view *view, const frame *slow)
{
    if (view->format == FORMAT_JSONL) {
        print_live_spike(view, slow);
        return;
    }
    output line = {0};
    describe_spike(&line, view, slow);
    print_line(view, &line);
}

static void report_summary(const frames_view *view)
{
    if (view->format == FORMAT_JSONL) {
        print_live_summary(view);
        return;
    }
    output line = {0};
    output_text(&line, "So far, ");
    describe_frame_times(&line, view->frames);
    print_line(view, &line);
}

static void report(void *context)
{
    live_report *live = context;
    frame_analysis *frames = live->view->frames;
    double time = now();
    live->next_report = time + report_interval;
    if (frames->durations.count == 0)
        return;
    for (size_t i = 0; i < frames->recent.count; i++)
        if (frames->recent.frames[i]->duration > frames_spike_time(frames))
            report_spike(live->view, frames->recent.frames[i]);
    frame_list_clear(&frames->recent);
    if (time >= live->next_summary && frames->durations.count > live->summarised_frames) {
        live->next_summary = time + summary_interval;
        live->summarised_frames = frames->durations.count;
        report_summary(live->view);
    }
    output_flush(standard_output());
}

/* Ctrl-C is how a live run is ended, and must not lose its result. A second one ends the command. */
static void end_input(int signal_number)
{
    (void)signal_number;
    input_end_pipes();
}

void live_begin(live_report *live)
{
    live->view->frames->recent.limit = SPIKES_PER_REPORT;
    live->next_report = now() + first_delay;
    input_when_idle(report, live);
    struct sigaction before, ending = {.sa_handler = end_input, .sa_flags = (int)SA_RESETHAND};
    if (sigaction(SIGINT, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
        sigaction(SIGINT, &ending, NULL);
}

void live_poll(live_report *live)
{
    if (now() >= live->next_report)
        report(live);
}

void live_end(live_report *live)
{
    input_when_idle(NULL, NULL);
    if (live->summarised_frames > 0 && live->view->format == FORMAT_TEXT)
        output_text(standard_output(), "\n");
}
