#include "v2.h"

#include "events.h"

#include <tprof/listing2.h>

static void print_header(const tprof2_header *header)
{
    output *out = standard_output();
    char *at = output_reserve(out, TPROF2_LINE_ROOM + 2 * header->process_name.size);
    output_commit(out, tprof2_list_header(at, header));
}

static void print_event(uint32_t thread, const tprof2_event *event, tprof2_site site)
{
    output *out = standard_output();
    char *at = output_reserve(out, TPROF2_LINE_ROOM + 2 * (site.name.size + site.file.size));
    output_commit(out, tprof2_list_event(at, thread, event, &site));
}

/* Just as the spec has it, with none of a capture's limits. */
static int list_file(input *in)
{
    file_walk walk = walk_begin(tprof2_fast_checksum);
    walk.keeps_sites = true;
    for (tprof2_chunk chunk; walk_input(&walk, in, &chunk);) {
        if (chunk.kind == TPROF2_HEAD)
            print_header(&chunk.header);
        for (tprof2_event event; walk_event(&walk, &event);)
            print_event(chunk.thread, &event, walk_site(&walk, event.name));
    }
    if (walk.file.is_finished)
        output_text(standard_output(), TPROF2_END_LINE);
    walk_end(&walk);
    int status = report_version2_end(in->name, &walk.file);
    return input_check_packing(in) ? status : EXIT_AT_FAULT;
}

typedef struct listing {
    bool has_begun;
    thread_numbers numbers;
} listing;

static void begin_listing(capture *whole, const capture_thread *first)
{
    listing *self = whole->context;
    if (!self->has_begun) {
        tprof2_header header = header_of_capture(whole, first);
        print_header(&header);
    }
    self->has_begun = true;
}

static void list_batch(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    listing *self = whole->context;
    begin_listing(whole, thread);
    uint32_t number = number_of_thread(&self->numbers, whole, thread);
    for (const capture_event *event = events; event < events + count; event++) {
        tprof2_event listed = event_to_version2(event);
        if (is_stored_event(event))
            print_event(number, &listed,
                        tprof2_has_name(listed.kind) ? site_of_event(whole, event) : (tprof2_site){0});
    }
}

static int end_listing(capture *whole, int status)
{
    if (is_whole_capture(whole, status)) {
        begin_listing(whole, NULL);
        output_text(standard_output(), TPROF2_END_LINE);
    }
    thread_numbers_free(&((listing *)whole->context)->numbers);
    capture_free(whole);
    return status;
}

int print_listing2(const capture_options *options)
{
    capture whole = {
        .options = options, .view = VIEW_ANALYSIS, .receive = list_batch, .context = &(listing){0}};
    if (options->file_count > 1 || options->thread != ALL_THREADS || options->start > 0 ||
        options->end != NO_END)
        return end_listing(&whole, capture_read(&whole));
    input in;
    input_open(&in, options->files[0]);
    const input_format *format = capture_format(options, &in);
    if (format != &version2_format)
        source_read(&whole, &in, format, NULL);
    int status = format == &version2_format ? list_file(&in) : end_listing(&whole, whole.status);
    input_close(&in);
    return status;
}
