#include "results.h"

#include <inttypes.h>

static const table_column columns[] = {
    THREAD_COLUMN, {"time_ns", "time", 15}, {"type", "type", -6}, {"value", "value", 14}, {"name", "name", 0},
};

static void list_exactly(const capture *whole, const capture_thread *thread, const capture_event *event)
{
    output *out = standard_output();
    output_commit(out, tprof_list_decimal(begin_listing_line(out, whole, thread), event->time));
    output_text(out, "\t");
    list_hex_name(out, name_of(whole->names, event->name));
    output_format(out, "\t%s\t", value_type_word(event->type));
    if (event->type == VALUE_FLOAT)
        output_format(out, "%08" PRIx32 "\n", event->value.float_bits);
    else if (event->type == VALUE_DOUBLE)
        output_format(out, "%016" PRIx64 "\n", event->value.as_uint);
    else
        output_format(out, "%s\n", format_value(event->type, event->value).text);
}

static void print_variable(capture *whole, const capture_thread *thread, const capture_event *event)
{
    record_list *list = whole->context;
    name_text name = name_of(whole->names, event->name);
    if (list->format == FORMAT_LISTING) {
        tprof_variable variable = {.time = narrow_time(event->time),
                                   .name = name.bytes,
                                   .name_size = narrow_name_size(name.bytes, name.size, TPROF_MAX_NAME)};
        narrow_value(event, &variable.type, &variable.value.bits);
        output *out = standard_output();
        output_commit(out, tprof_list_variable(begin_listing_line(out, whole, thread), &variable));
        return;
    }
    if (list->format == FORMAT_LISTING2) {
        list_exactly(whole, thread, event);
        return;
    }
    table *rows = begin_record(list, whole, thread);
    table_time(rows, event->time);
    table_word(rows, value_type_word(event->type));
    table_value(rows, event->type, event->value);
    table_name(rows, name.bytes, name.size, 0);
}

static void print_variables(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (events[i].kind == EVENT_VARIABLE && !(events[i].flags & EVENT_UNNAMED))
            print_variable(whole, thread, &events[i]);
}

int run_vars(int argc, char **argv)
{
    const command_line line = {"FILE...", "List a capture's variables.",
                               .takes = TAKES_FILES | TAKES_RANGE | TAKES_LISTING};
    shared_options shared = parse_command_line(&line, argc, argv);
    record_list list = {.format = shared.format, .columns = columns, .column_count = COUNT_OF(columns)};
    capture whole = {
        .options = &shared.capture, .view = VIEW_STORED, .receive = print_variables, .context = &list};
    int status = list_records(&list, &whole);
    capture_free(&whole);
    return status;
}
