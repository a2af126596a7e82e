#include "commands.h"
#include "options.h"

#include "tools/base/output_file.h"
#include "tools/base/units.h"
#include "tools/formats/formats.h"
#include "tools/formats/version1/native_reader.h"
#include "tools/formats/version1/recover.h"
#include "tools/formats/version1/scan.h"

#include <tprof/decoder.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct loss_report {
    const recovery *request;
    uint64_t range_count;
} loss_report;

static void report_range(void *context, const lost_range *range)
{
    loss_report *report = context;
    const char *file = report->request->in->name;
    if (range->cause == TPROF_ZERO_TAIL) {
        report_native_end(file, range->cause, range->offset);
        return;
    }
    report->range_count++;
    char owner[32] = "", when[64] = "", cause[64] = "later checkpoints show that its time is damaged";
    if (report->request->is_framed && range->thread != UNKNOWN_THREAD)
        snprintf(owner, sizeof owner, " of thread %ld", range->thread);
    if (range->thread != UNKNOWN_THREAD)
        snprintf(when, sizeof when, ", after time %s",
                 format_time(range->last_time * TPROF_NS_PER_TICK).text);
    const tprof_description *fault = tprof_describe_status(range->cause);
    if (range->cause != TPROF_OK)
        snprintf(cause, sizeof cause, "%s (%s)", fault->name, fault->requirement);
    message("%s: byte %" PRIu64 ": %s: lost bytes %" PRIu64 " to %" PRIu64 "%s%s", file, range->offset, cause,
            range->offset, range->end_offset, owner, when);
}

/* A file that nothing recognises is taken for raw, but it may be a framing whose first header is damaged. */
static bool is_framed(const capture_options *options, const input_format *format, input *in)
{
    if (options->format != NULL || format == &framing_format)
        return format == &framing_format;
    scanner scan;
    scan_begin(&scan, in, false);
    for (scan_item item; scan_next(&scan, &item) && item.offset < SNIFF_SIZE;)
        if (item.kind == SCAN_DAMAGE)
            return item.cause != TPROF_ZERO_TAIL && scan_finds_framing(in);
    return false;
}

/* Closes the output, and returns the exit status. */
static int save(recovery request, bool *kept_leap)
{
    loss_report report = {&request, 0};
    request.report = report_range;
    request.context = &report;
    recovered saved = recover(&request);
    *kept_leap = saved.kept_leap;
    if (report.range_count > 0)
        message("%s: saved %" PRIu64 " event%s to %s; lost %" PRIu64 " range%s", request.in->name,
                saved.event_count, plural(saved.event_count), request.out->name, report.range_count,
                plural(report.range_count));
    /* The result is whole, whatever was lost. But one with nothing in it must not replace a file. */
    output_close(request.out, saved.event_count == 0 && report.range_count > 0 ? EXIT_AT_FAULT : EXIT_FINE);
    return report.range_count > 0 ? EXIT_AT_FAULT : EXIT_FINE;
}

/* No one stream can hold both a time that leapt ahead and the true, earlier ones that follow it. */
static void save_without_leaps(recovery request, const char *first_path)
{
    bool is_file = first_path != NULL;
    message("%s: a time before the first fault is too late, and hides the events that it leaps over; %s",
            request.in->name, is_file ? "recovering again without it" : "-o FILE saves those too");
    if (!is_file)
        return;
    char *path = unused_path(first_path, ".without-leap");
    request.out = output_open(path);
    request.drops_early_leaps = true;
    bool kept_leap;
    save(request, &kept_leap);
    free(path);
}

int run_recover(int argc, char **argv)
{
    static const struct argp own = {
        .args_doc = "FILE",
        .doc = "Save all that is intact in a damaged raw stream or framing as a valid one, and report each "
               "range that is lost. The exit status is 1 if any was."};
    shared_options shared = parse_command_line(&own, NULL, TAKES_FILES | TAKES_OUTPUT, argc, argv);
    if (shared.capture.file_count > 1)
        die("recover takes one file at a time");
    input in;
    input_open(&in, shared.capture.files[0]);
    const input_format *format = capture_format(&shared.capture, &in);
    if (format != &raw_format && format != &framing_format)
        die("%s: recover is for raw streams and the framing, and this is %s; convert saves its intact part",
            in.name, format->description);
    output *out = output_open_binary(shared.output);
    const char *path = output_is_own_file(out) ? shared.output : NULL;
    make_seekable(&in);
    recovery request = {.in = &in, .is_framed = is_framed(&shared.capture, format, &in), .out = out};
    bool kept_leap;
    int status = save(request, &kept_leap);
    if (kept_leap)
        save_without_leaps(request, path);
    if (!input_check_packing(&in))
        status = EXIT_AT_FAULT;
    input_close(&in);
    return status;
}
