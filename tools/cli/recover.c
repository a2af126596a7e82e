#include "commands.h"

#include <tprof/decoder.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_RECORDINGS = 100 };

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

/* A file that nothing recognises is taken for raw, but it may be another whose start is damaged. */
static const input_format *true_format(const capture_options *options, const input_format *format, input *in)
{
    if (options->format != NULL || format != &raw_format)
        return format;
    scanner scan;
    scan_begin(&scan, in, false);
    for (scan_item item; scan_next(&scan, &item) && item.offset < SNIFF_SIZE;) {
        if (item.kind == SCAN_DAMAGE && item.cause != TPROF_ZERO_TAIL)
            return holds_version2_chunk(in) ? &version2_format
                   : scan_finds_framing(in) ? &framing_format
                                            : format;
    }
    return format;
}

/* Closes the output, and returns the exit status. */
static int conclude(const input *in, output *out, uint64_t event_count, uint64_t range_count)
{
    if (range_count > 0)
        message("%s: saved %" PRIu64 " event%s to %s; lost %" PRIu64 " range%s", in->name, event_count,
                plural(event_count), out->name, range_count, plural(range_count));
    /* The result is whole, whatever was lost. But one with nothing in it must not replace a file. */
    output_close(out, event_count == 0 && range_count > 0 ? EXIT_AT_FAULT : EXIT_FINE);
    return range_count > 0 ? EXIT_AT_FAULT : EXIT_FINE;
}

static int save(recovery request, bool *kept_leap)
{
    loss_report report = {&request, 0};
    request.report = report_range;
    request.context = &report;
    recovered saved = recover(&request);
    *kept_leap = saved.kept_leap;
    return conclude(request.in, request.out, saved.event_count, report.range_count);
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

static int recover_version1(input *in, bool is_framed, output *out, const char *path)
{
    recovery request = {.in = in, .is_framed = is_framed, .out = out};
    bool kept_leap;
    int status = save(request, &kept_leap);
    if (kept_leap)
        save_without_leaps(request, path);
    return status;
}

static bool copy_if_canonical(input *in, output *out)
{
    file_walk walk = walk_begin(tprof2_fast_checksum);
    for (tprof2_chunk chunk; walk_input(&walk, in, &chunk);)
        walk_skip_events(&walk);
    walk_end(&walk);
    input_seek(in, 0);
    if (walk.file.status != TPROF_DONE || walk.finding_count > 0)
        return false;
    for (; input_need(in, 1); input_skip(in, in->size))
        output_bytes(out, in->bytes, in->size);
    return true;
}

/* Recordings that were appended to one file go to files of their own. */
static int recover_recordings(input *in, output *out, const char *path)
{
    if (copy_if_canonical(in, out))
        return conclude(in, out, 0, 0);
    recovered2 saved = recover_version2(in, out);
    int status = conclude(in, out, saved.event_count, saved.range_count);
    for (unsigned number = 2; saved.has_more; number++) {
        if (path == NULL || number > MAX_RECORDINGS) {
            message("%s: byte %" PRIu64
                    ": another recording starts here, and is not saved; -o FILE saves up to %d",
                    in->name, in->offset, MAX_RECORDINGS);
            return EXIT_AT_FAULT;
        }
        char suffix[16];
        snprintf(suffix, sizeof suffix, ".%u", number);
        char *own_path = unused_path(path, suffix);
        message("%s: byte %" PRIu64 ": another recording starts here; saving it to %s", in->name, in->offset,
                own_path);
        out = output_open(own_path);
        saved = recover_version2(in, out);
        status |= conclude(in, out, saved.event_count, saved.range_count);
        free(own_path);
    }
    return status;
}

int run_recover(int argc, char **argv)
{
    const command_line line = {
        "FILE",
        "Save all that is intact in a damaged file of version 1 or 2 as a valid one, and report each "
        "range that is lost. The exit status is 1 if any was.",
        .takes = TAKES_FILES | TAKES_NATIVE_FILES | TAKES_OUTPUT};
    shared_options shared = parse_command_line(&line, argc, argv);
    if (shared.capture.file_count > 1)
        die("recover takes one file at a time");
    input in;
    input_open(&in, shared.capture.files[0]);
    const input_format *format = capture_format(&shared.capture, &in);
    if (!is_native(format))
        die("%s: recover is for version 1 and version 2 of our own format, and this is %s; "
            "convert saves its intact part",
            in.name, format->description);
    output *out = output_open_binary(shared.output);
    const char *path = output_is_own_file(out) ? shared.output : NULL;
    make_seekable(&in);
    format = true_format(&shared.capture, format, &in);
    int status = format == &version2_format ? recover_recordings(&in, out, path)
                                            : recover_version1(&in, format == &framing_format, out, path);
    if (!input_check_packing(&in))
        status = EXIT_AT_FAULT;
    input_close(&in);
    return status;
}
