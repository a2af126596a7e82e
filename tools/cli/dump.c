#include "results.h"

#include <tprof/decoder.h>

static const table_column columns[] = {
    THREAD_COLUMN,          {"time_ns", "time", 15}, {"kind", "kind", -11},
    {"value", "value", 11}, {"name", "name", 0},
};

/* Lists the reserved zone that version 1 has for the event. */
static void list_as_reserved_zone(const capture *whole, const capture_thread *thread,
                                  const capture_event *event)
{
    stream_writer *writer = stream_writer_new(whole->names, false);
    stream_writer_add(writer, event, 1);
    tprof_decoder decoder;
    tprof_decoder_init(&decoder);
    tprof_decoder_feed(&decoder, writer->piece.buffer, writer->piece.used, TPROF_LAST_PIECE);
    output *out = standard_output();
    for (tprof_event listed; tprof_decode(&decoder, &listed) == TPROF_OK;)
        if (listed.id != TPROF_CHECKPOINT)
            output_commit(out, tprof_list_event(begin_listing_line(out, whole, thread), &listed));
    stream_writer_free(writer);
}

static void list_events(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    output *out = standard_output();
    for (const capture_event *event = events; event < events + count; event++) {
        if (event->kind > EVENT_VARIABLE) {
            if (whole->format == &version2_format)
                list_as_reserved_zone(whole, thread, event);
            else
                count_loss("thread names, marks, waits, spans and frame boundaries, which a listing lacks",
                           1);
            continue;
        }
        name_text name = event_label(whole->names, event);
        tprof_event listed = {.time = narrow_time(event->time),
                              .id = (tprof_event_id)event->kind,
                              .text = name.bytes,
                              .text_size = narrow_name_size(name.bytes, name.size, TPROF_MAX_NAME)};
        if (event->kind == EVENT_VARIABLE)
            narrow_value(event, &listed.type, &listed.bits);
        output_commit(out, tprof_list_event(begin_listing_line(out, whole, thread), &listed));
        if (tprof_takes_name(listed.id) && !(event->flags & EVENT_UNNAMED)) {
            listed.id = TPROF_INFO;
            output_commit(out, tprof_list_event(begin_listing_line(out, whole, thread), &listed));
        }
    }
}

static const char *kind_word(const capture_event *event)
{
    static const char *const metadata_words[] = {"thread_name", "mark", "wait_ns",
                                                 "dropped",     "span", "frame"};
    if (event->kind > EVENT_VARIABLE)
        return metadata_words[event->kind - EVENT_THREAD_NAME];
    if (event->kind == EVENT_VARIABLE)
        return value_type_word(event->type);
    return tprof_kind_word((tprof_event_id)event->kind, TPROF_INT);
}

static void tabulate_events(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    for (const capture_event *event = events; event < events + count; event++) {
        bool is_amount = event->kind == EVENT_WAIT || event->kind == EVENT_DROPPED ||
                         event->kind == EVENT_SPAN || (event->flags & EVENT_HAS_CPU_TIME);
        bool has_name =
            event->kind == EVENT_ZONE_START || event->kind == EVENT_VARIABLE || event->kind == EVENT_SPAN;
        name_text name = event_label(whole->names, event);
        table *rows = begin_record(whole->context, whole, thread);
        table_time(rows, event->time);
        table_word(rows, kind_word(event));
        if (event->kind == EVENT_VARIABLE || is_amount)
            table_value(rows, is_amount ? VALUE_UINT : event->type, event->value);
        else
            table_blank(rows);
        if (!(has_name || event_has_text(event)) || (event->flags & EVENT_UNNAMED))
            table_blank(rows);
        else
            table_name(rows, name.bytes, name.size, 0);
    }
}

typedef struct shown_part {
    const capture_options *options;
    bool has_thread; /* the one that --thread chose */
    uint32_t number; /* of that thread, in the file */
    name_table numbers;
    thread_indexes indexes;
} shown_part;

/* `time` is NULL for what belongs to a thread as a whole. Version 1's numbers all keep their index. */
static bool is_chosen(shown_part *part, uint32_t number, const uint64_t *time)
{
    const capture_options *options = part->options;
    if (options->thread != ALL_THREADS && !part->has_thread && take_number(&part->numbers, number)) {
        part->has_thread = take_index(&part->indexes, number) == (uint32_t)options->thread;
        part->number = number;
    }
    return (options->thread == ALL_THREADS || (part->has_thread && number == part->number)) &&
           (time == NULL || (*time >= options->start && *time < options->end));
}

static bool shows_version1(const void *part, unsigned thread, uint64_t offset, const tprof_event *event)
{
    (void)offset;
    return is_chosen((shown_part *)part, thread,
                     event == NULL ? NULL : &(uint64_t){event->time * TPROF_NS_PER_TICK});
}

static bool shows_version2(const void *part, uint32_t thread, uint64_t offset, const tprof2_event *event)
{
    (void)offset;
    return is_chosen((shown_part *)part, thread, event == NULL ? NULL : &event->time);
}

static int explain_file(const shared_options *shared)
{
    const capture_options *options = &shared->capture;
    if (options->file_count > 1 || shared->format != FORMAT_TEXT)
        die("--explain takes one file, and prints only text");
    input in;
    input_open(&in, options->files[0]);
    const input_format *format = capture_format(options, &in);
    if (!is_native(format))
        die("%s: --explain is for version 1 and version 2 of our own format, and this is %s", in.name,
            format->description);
    input_need(&in, SIZE_MAX);
    shown_part part = {.options = options};
    int status;
    if (format == &version2_format) {
        tprof2_file file = explain_version2(standard_output(), in.bytes, in.size, shows_version2, &part);
        status = report_version2_end(in.name, &file);
    } else {
        explain_request request = {in.bytes, in.size, format == &framing_format, shows_version1, &part};
        uint64_t offset;
        tprof_status ending = explain(standard_output(), &request, &offset);
        status = report_native_end(in.name, ending, offset);
    }
    if (!input_check_packing(&in))
        status = EXIT_AT_FAULT;
    input_close(&in);
    name_table_free(&part.numbers);
    if (options->thread != ALL_THREADS && !part.has_thread && status == EXIT_FINE)
        refuse_absent_thread(options);
    return status;
}

int run_dump(int argc, char **argv)
{
    bool explains = false;
    const command_option options[] = {
        {"explain", NULL, "Show the bytes beside their meaning, field by field", .flag = &explains}, {0}};
    const command_line line = {"FILE...", "List a capture's events as they are stored.",
                               .takes = TAKES_FILES | TAKES_RANGE | TAKES_LISTING, .options = options};
    shared_options shared = parse_command_line(&line, argc, argv);
    if (explains)
        return explain_file(&shared);
    if (shared.format == FORMAT_LISTING2)
        return print_listing2(&shared.capture);

    record_list list = {.format = shared.format, .columns = columns, .column_count = COUNT_OF(columns)};
    capture whole = {.options = &shared.capture,
                     .view = VIEW_STORED,
                     .receive = shared.format == FORMAT_LISTING ? list_events : tabulate_events,
                     .context = &list};
    int status = list_records(&list, &whole);
    capture_free(&whole);
    return status;
}
