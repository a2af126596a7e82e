#include "formats.h"

#include <stdlib.h>

const export_format *const export_formats[] = {
    &raw_export, &framing_export, &version2_export, &utrace_export, &chrome_export, &folded_export, NULL,
};

static void receive(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    static const char *const losses[EVENT_KIND_COUNT] = {
        [EVENT_VARIABLE] = "variables left out", [EVENT_MARK] = "marks left out",
        [EVENT_WAIT] = "waits left out",         [EVENT_DROPPED] = "counts of dropped events left out",
        [EVENT_SPAN] = "spans left out",         [EVENT_FRAME] = "frame boundaries left out"};
    const export_format *format = ((export_job *)whole->context)->format;
    if (format->leaves_out & LEAVES_OUT_ALL_BUT_ZONES)
        for (size_t i = 0; i < count; i++)
            if (losses[events[i].kind] != NULL)
                count_loss(losses[events[i].kind], 1);
    format->receive(whole, thread, events, count);
}

static void count_sites(const capture *whole)
{
    for (uint32_t site = 1; site <= capture_site_count(whole); site++)
        count_loss("source locations left out", capture_site_of(whole, site).file != EMPTY_NAME);
}

int export_capture(const export_format *format, const capture_options *options, const char *path)
{
    export_job job = {.format = format,
                      .out = format->is_binary ? output_open_binary(path) : output_open(path),
                      .state = allocate(1, format->state_size + 1)};
    job.path = output_is_own_file(job.out) ? path : NULL;
    name_table names = {0};
    /* Only as metadata does a thread's name reach a range that starts after it. */
    capture whole = {.options = options,
                     .names = format->keeps_names ? &names : NULL,
                     .view =
                         format->keeps_reserved_zones && options->start == 0 ? VIEW_NESTED : VIEW_ANALYSIS,
                     .receive = receive,
                     .context = &job};
    job.status = capture_read(&whole);
    job.is_discarded |= job.status != EXIT_FINE && whole.event_count == 0;
    for (size_t i = 0; i < whole.thread_count; i++) {
        if (whole.threads[i] == NULL)
            continue;
        count_loss("stray ends, stray Infos and unnamed variables", whole.threads[i]->stray_count);
        if (format->leaves_out & LEAVES_OUT_THREAD_IDS)
            count_loss("thread IDs left out", has_own_id(whole.threads[i]));
    }
    if (format->leaves_out & LEAVES_OUT_SITES)
        count_sites(&whole);
    format->finish(&whole);
    if (job.is_discarded)
        output_discard(job.out);
    else
        output_close(job.out, job.status);
    capture_free(&whole);
    name_table_free(&names);
    free(job.state);
    return job.status;
}
