#include "frames_output.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    SPIKES_PER_REPORT = 3,
    READING_FACTOR = 10 /* an update takes longer as the run grows, and the program must not wait for us */
};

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

/* Returns the first of the thread's frames that has not been reported, as they all now are. */
static size_t take_new_frames(live_report *live, size_t thread)
{
    const frame_analysis *frames = live->frames;
    live->reported_count = live->choice_count == frames->choice_count ? live->reported_count : 0;
    live->choice_count = frames->choice_count;
    EXTEND(live->reported, live->reported_count, live->reported_capacity, thread + 1);
    size_t first = live->reported[thread];
    live->reported[thread] = frames->threads[thread].count;
    return first;
}

static void list_new_frames(live_report *live)
{
    frame_analysis *frames = live->frames;
    frames->keeps_choice = true;
    for (size_t thread = 0; thread < frames->thread_count; thread++)
        for (size_t i = take_new_frames(live, thread); i < frames->threads[thread].count; i++)
            live->list(live->context, &frames->threads[thread].frames[i]);
}

static void report_new_spikes(live_report *live)
{
    const frame_analysis *frames = live->frames;
    const frame *slowest[SPIKES_PER_REPORT];
    size_t count = 0;
    for (size_t thread = 0; thread < frames->thread_count; thread++)
        for (size_t i = take_new_frames(live, thread); i < frames->threads[thread].count; i++)
            if (frames->threads[thread].frames[i].is_spike)
                rank_frame(slowest, &count, SPIKES_PER_REPORT, &frames->threads[thread].frames[i]);
    for (size_t i = 0; i < count; i++)
        report_spike(live->view, slowest[i]);
}

static void report(void *context)
{
    live_report *live = context;
    frame_analysis *frames = live->frames;
    double began = now();
    if ((live->list == NULL && live->view == NULL) || live->seen_events == frames->intake.log.size)
        return;
    live->seen_events = frames->intake.log.size;
    frames_update(frames);
    double time = now();
    live->next_report = time + fmax(report_interval, READING_FACTOR * (time - began));
    if (frames->durations.count == 0)
        return;
    if (live->list != NULL)
        list_new_frames(live);
    else
        report_new_spikes(live);
    if (live->list == NULL && time >= live->next_summary &&
        frames->durations.count != live->summarised_frames) {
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

static void begin(live_report *live)
{
    live->next_report = now() + first_delay;
    input_when_idle(report, live);
    struct sigaction before, ending = {.sa_handler = end_input, .sa_flags = (int)SA_RESETHAND};
    if (sigaction(SIGINT, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
        sigaction(SIGINT, &ending, NULL);
}

void live_poll(live_report *live)
{
    if (live->next_report == 0)
        begin(live);
    else if (now() >= live->next_report)
        report(live);
}

void live_end(live_report *live)
{
    input_when_idle(NULL, NULL);
    if (live->summarised_frames > 0 && live->view->format == FORMAT_TEXT)
        output_text(standard_output(), "\n");
    if (live->list != NULL)
        list_new_frames(live);
    free(live->reported);
}
