#include "commands.h"
#include "record_list.h"

#include "tools/capture/name_stack.h"
#include "tools/capture/narrow.h"

static const table_column columns[] = {
    THREAD_COLUMN,         {"id", "id", 7},           {"parent", "parent", 7},
    {"level", "level", 5}, {"start_ns", "start", 15}, {"duration_ns", "duration", 10},
    {"name", "name", 0},
};

typedef struct zone_list {
    record_list records;
    uint64_t start, end;
} zone_list;

typedef struct open_zones {
    name_stack names;
    struct open_zone {
        uint64_t id, start;
    } * zones;
    size_t capacity;
    uint64_t last_id;
} open_zones;

static void open_zone(open_zones *open, const capture_event *start)
{
    RESERVE(open->zones, open->capacity, open->names.depth + 1);
    open->zones[open->names.depth] = (struct open_zone){++open->last_id, start->time};
    name_stack_push(&open->names, start);
}

static void close_zone(capture *whole, const capture_thread *thread, uint64_t end)
{
    zone_list *list = whole->context;
    open_zones *open = thread->state;
    size_t index = --open->names.depth;
    uint64_t start = open->zones[index].start;
    if (start >= list->end || list->start == list->end || (start < list->start && end <= list->start))
        return;
    uint32_t name_size;
    tprof_zone zone = {.id = open->zones[index].id,
                       .parent = index > 0 ? open->zones[index - 1].id : 0,
                       .level = index + 1,
                       .name = name_stack_at(&open->names, index, &name_size)};
    if (list->records.format == FORMAT_LISTING) {
        zone.start = narrow_time(start);
        zone.duration = narrow_time(end) - zone.start;
        zone.name_size = narrow_name_size(zone.name, name_size, TPROF_MAX_NAME);
        output *out = standard_output();
        output_commit(out, tprof_list_zone(begin_listing_line(out, whole, thread), &zone));
        return;
    }
    table *rows = begin_record(&list->records, whole, thread);
    table_count(rows, zone.id);
    table_count(rows, zone.parent);
    table_count(rows, zone.level);
    table_time(rows, start);
    table_duration(rows, end - start);
    table_name(rows, zone.name, name_size, 2 * (index < DEEPEST_INDENT ? index : DEEPEST_INDENT));
}

static void print_zones(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    if (thread->state == NULL)
        thread->state = allocate(1, sizeof(open_zones));
    for (size_t i = 0; i < count; i++) {
        if (events[i].kind == EVENT_ZONE_START)
            open_zone(thread->state, &events[i]);
        else if (events[i].kind == EVENT_ZONE_END)
            close_zone(whole, thread, events[i].time);
    }
}

static void free_open_zones(open_zones *open)
{
    if (open == NULL)
        return;
    name_stack_free(&open->names);
    free(open->zones);
    free(open);
}

int run_zones(int argc, char **argv)
{
    static const struct argp own = {
        .args_doc = "FILE...",
        .doc = "List a capture's zones in the order they end. With a time range, list "
               "the zones that overlap it, with their whole times and their own IDs."};
    shared_options shared =
        parse_command_line(&own, NULL, TAKES_FILES | TAKES_RANGE | TAKES_LISTING, argc, argv);
    zone_list list = {{.format = shared.format, .columns = columns, .column_count = COUNT_OF(columns)},
                      shared.capture.start,
                      shared.capture.end};
    shared.capture.start = 0;
    shared.capture.end = NO_END;
    capture whole = {
        .options = &shared.capture, .view = VIEW_NESTED, .receive = print_zones, .context = &list};
    int status = list_records(&list.records, &whole);
    for (size_t i = 0; i < whole.thread_count; i++)
        if (whole.threads[i] != NULL)
            free_open_zones(whole.threads[i]->state);
    capture_free(&whole);
    return status;
}
