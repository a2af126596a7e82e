#include "commands.h"
#include "options.h"

#include "tools/base/memory.h"
#include "tools/base/output_file.h"
#include "tools/base/units.h"
#include "tools/formats/formats.h"
#include "tools/formats/native_reader.h"
#include "tools/recover/recover.h"
#include "tools/recover/scan.h"

#include <tprof/decoder.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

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

/* A pipe can be read only once, so its bytes go to a file that has no name. */
static void spool_to_file(input *in)
{
    const char *folder = getenv("TMPDIR");
    char *path;
    if (asprintf(&path, "%s/tprof-XXXXXX", folder != NULL && *folder != '\0' ? folder : P_tmpdir) < 0)
        out_of_memory();
    output spool = {.name = path, .descriptor = mkstemp(path)};
    if (spool.descriptor < 0)
        die_with_cause("%s: cannot create", path);
    input copy;
    input_open(&copy, path);
    unlink(path);
    for (; input_need(in, 1); input_skip(in, in->size))
        output_bytes(&spool, in->bytes, in->size);
    output_flush(&spool);
    close(spool.descriptor);
    free(spool.buffer);
    free(path);
    copy.name = in->name;
    input_close(in);
    *in = copy;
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

int run_recover(int argc, char **argv)
{
    static const struct argp own = {.args_doc = "FILE",
                                    .doc = "Save all that is intact in a damaged raw stream or framing as a "
                                           "valid one, and report each range "
                                           "that is lost. The exit status is 1 if any was."};
    shared_options shared = parse_command_line(&own, NULL, TAKES_FILES | TAKES_OUTPUT, argc, argv);
    if (shared.capture.file_count > 1)
        die("recover takes one file at a time");
    input in;
    input_open(&in, shared.capture.files[0]);
    const input_format *format = capture_format(&shared.capture, &in);
    if (format != &raw_format && format != &framing_format)
        die("%s: recover is for raw streams and the framing, and this is %s; convert saves its intact part",
            in.name, format->description);
    loss_report report;
    recovery request = {&in, false, output_open_binary(shared.output), report_range, &report};
    report = (loss_report){&request, 0};
    if (!in.is_file)
        spool_to_file(&in);
    request.is_framed = is_framed(&shared.capture, format, &in);

    uint64_t saved = recover(&request);
    if (report.range_count > 0)
        message("%s: saved %" PRIu64 " event%s; lost %" PRIu64 " range%s", in.name, saved,
                saved == 1 ? "" : "s", report.range_count, report.range_count == 1 ? "" : "s");
    /* The result is whole, whatever was lost. But one with nothing in it must not replace a file. */
    output_close(request.out, saved == 0 && report.range_count > 0 ? EXIT_AT_FAULT : EXIT_FINE);
    input_close(&in);
    return report.range_count > 0 ? EXIT_AT_FAULT : EXIT_FINE;
}
