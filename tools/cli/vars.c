#include "commands.h"
#include "record_list.h"

#include "tools/base/memory.h"
#include "tools/capture/narrow.h"

static const table_column columns[] = {
    THREAD_COLUMN, {"time_ns", "time", 15}, {"type", "type", -6}, {"value", "value", 14}, {"name", "name", 0},
};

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
    static const struct argp own = {.args_doc = "FILE...", .doc = "List a capture's variables."};
    shared_options shared =
        parse_command_line(&own, NULL, TAKES_FILES | TAKES_RANGE | TAKES_LISTING, argc, argv);
    record_list list = {.format = shared.format, .columns = columns, .column_count = COUNT_OF(columns)};
    capture whole = {
        .options = &shared.capture, .view = VIEW_STORED, .receive = print_variables, .context = &list};
    int status = list_records(&list, &whole);
    capture_free(&whole);
    return status;
}
