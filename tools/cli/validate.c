#include "commands.h"

#include <tprof/validator.h>

#include <inttypes.h>

static output *begin_line(const input *in)
{
    output *out = standard_output();
    output_escaped(out, in->name, strlen(in->name), ESCAPE_MESSAGE);
    output_text(out, ": ");
    return out;
}

static void print_rule(const input *in, uint64_t offset, const tprof_description *rule)
{
    output_format(begin_line(in), "byte %" PRIu64 ": %s (%s): %s\n", offset, rule->name, rule->requirement,
                  rule->advice);
}

static void print_finding(void *in, const tprof_finding *finding)
{
    print_rule(in, finding->offset, tprof_describe_finding(finding->kind));
}

typedef struct verdict {
    const tprof_description *fault; /* NULL if there is none */
    uint64_t offset, finding_count;
} verdict;

static verdict judge_version1(input *in, bool is_framed)
{
    native_reader native;
    native_open(&native, in, is_framed);
    uint64_t findings = validate_threads(&native, print_finding, in);
    native_close(&native);
    return (verdict){native.status == TPROF_DONE ? NULL : tprof_describe_status(native.status), native.offset,
                     findings};
}

static verdict judge_version2(input *in)
{
    file_walk walk = walk_begin(tprof2_fast_checksum);
    for (tprof2_chunk chunk; walk_input(&walk, in, &chunk); walk_skip_events(&walk))
        if (walk.restates_wrongly)
            print_rule(in, chunk.offset, tprof2_describe_finding(TPROF2_WRONG_RESTATING));
    walk_end(&walk);
    if (walk.is_unfinished)
        print_rule(in, walk.file.offset, tprof2_describe_finding(TPROF2_UNFINISHED));
    return (verdict){walk.file.status == TPROF_DONE ? NULL : tprof2_describe_status(walk.file.status),
                     walk.file.offset, walk.finding_count};
}

static int validate_native(input *in, const input_format *format, bool is_strict)
{
    verdict found =
        format == &version2_format ? judge_version2(in) : judge_version1(in, format == &framing_format);
    bool is_packed_well = input_check_packing(in);
    output *out = begin_line(in);
    if (!is_packed_well) {
        output_format(out, "invalid packing around a %s\n", format->description);
        return EXIT_AT_FAULT;
    }
    if (found.fault != NULL) {
        output_format(out, "invalid %s: %s at byte %" PRIu64 " (%s)\n", format->description,
                      found.fault->name, found.offset, found.fault->requirement);
        output_flush(out);
        report_broken_rule(in->name, found.offset, found.fault);
        return EXIT_AT_FAULT;
    }
    if (found.finding_count == 0) {
        output_format(out, "canonical %s\n", format->description);
        return EXIT_FINE;
    }
    output_format(out, "tolerated %s, with %" PRIu64 " finding%s\n", format->description, found.finding_count,
                  plural(found.finding_count));
    return is_strict ? EXIT_AT_FAULT : EXIT_FINE;
}

static void ignore_events(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    (void)whole, (void)thread, (void)events, (void)count;
}

/* Another profiler's file has no classes: it can be read to its end, or it cannot. */
static int validate_foreign(input *in, const input_format *format, const capture_options *options,
                            bool is_strict)
{
    capture whole = {.options = options, .view = VIEW_STORED, .receive = ignore_events};
    source_read(&whole, in, format, NULL);
    capture_free(&whole);
    output_format(begin_line(in), "%s %s\n", whole.status == EXIT_FINE ? "valid" : "invalid",
                  format->description);
    if (whole.status != EXIT_FINE || !is_strict)
        return whole.status;
    message("%s: --strict passes only version 1 and version 2 of our own format", in->name);
    return EXIT_AT_FAULT;
}

int run_validate(int argc, char **argv)
{
    bool is_strict = false;
    const command_option own[] = {{"strict", NULL, "Fail anything that is not canonical", .flag = &is_strict},
                                  {0}};
    const command_line line = {
        "FILE...",
        "Say whether each file is canonical, tolerated or invalid, and which rules it breaks where.",
        .takes = TAKES_FILES, .options = own};
    capture_options options = parse_command_line(&line, argc, argv).capture;
    int worst = EXIT_FINE;
    for (size_t i = 0; i < options.file_count; i++) {
        input in;
        input_open(&in, options.files[i]);
        const input_format *format = capture_format(&options, &in);
        int status = is_native(format) ? validate_native(&in, format, is_strict)
                                       : validate_foreign(&in, format, &options, is_strict);
        worst = status > worst ? status : worst;
        output_flush(standard_output());
        input_close(&in);
    }
    return worst;
}
