#include "commands.h"
#include "record_list.h"
#include "result_cells.h"

#include "tools/capture/narrow.h"

#include <stdlib.h>

static const table_column columns[] = {
    THREAD_COLUMN,         {"id", "id", 7},           {"parent", "parent", 7},
    {"level", "level", 5}, {"start_ns", "start", 15}, {"duration_ns", "duration", 10},
    {"name", "name", 0},
};

typedef struct zone_list {
    record_list records;
    uint64_t start, end;
} zone_list;

/* The zones' IDs, which count a thread's starts from 1. */
typedef struct zone_ids {
    uint64_t *by_level; /* 0 at level 0 */
    size_t capacity;
    uint64_t last;
} zone_ids;

static void open_zone_with_id(capture_thread *thread, const capture_event *start)
{
    zone_ids *ids = thread->state;
    zone_stack_push(&thread->open, start, 0);
    RESERVE(ids->by_level, ids->capacity, thread->open.depth + 1);
    ids->by_level[0] = 0;
    ids->by_level[thread->open.depth] = ++ids->last;
}

static bool overlaps_range(const zone_list *list, uint64_t start, uint64_t end)
{
    return start < list->end && list->start < list->end && (start >= list->start || end > list->start);
}

/* A span has no ID, parent or level. */
static void print_span(capture *whole, const capture_thread *thread, const capture_event *span)
{
    zone_list *list = whole->context;
    uint64_t start = span->time - span->value.as_uint;
    if (!overlaps_range(list, start, span->time))
        return;
    if (list->records.format == FORMAT_LISTING) {
        count_loss("spans, which a listing lacks", 1);
        return;
    }
    table *rows = begin_record(&list->records, whole, thread);
    table_blank(rows);
    table_blank(rows);
    if (rows->format == FORMAT_TEXT)
        table_word(rows, "span");
    else
        table_blank(rows);
    table_time(rows, start);
    table_duration(rows, span->value.as_uint);
    table_known_name(rows, whole->names, span->name);
}

static void print_zone(capture *whole, const capture_thread *thread, closed_zone closed)
{
    zone_list *list = whole->context;
    const uint64_t *ids = ((const zone_ids *)thread->state)->by_level;
    uint64_t start = closed.start, end = start + closed.duration;
    if (!overlaps_range(list, start, end))
        return;
    name_text name = name_of(whole->names, closed.name);
    tprof_zone zone = {
        .id = ids[closed.level], .parent = ids[closed.level - 1], .level = closed.level, .name = name.bytes};
    if (list->records.format == FORMAT_LISTING) {
        zone.start = narrow_time(start);
        zone.duration = narrow_time(end) - zone.start;
        zone.name_size = narrow_name_size(name.bytes, name.size, TPROF_MAX_NAME);
        output *out = standard_output();
        output_commit(out, tprof_list_zone(begin_listing_line(out, whole, thread), &zone));
        return;
    }
    table *rows = begin_record(&list->records, whole, thread);
    table_count(rows, zone.id);
    table_count(rows, zone.parent);
    table_count(rows, zone.level);
    table_time(rows, start);
    table_duration(rows, closed.duration);
    size_t indent = closed.level - 1;
    table_name(rows, name.bytes, name.size, 2 * (indent < DEEPEST_INDENT ? indent : DEEPEST_INDENT));
}

static void print_zones(capture *whole, capture_thread *thread, const capture_event *events, size_t count)
{
    if (thread->state == NULL)
        thread->state = allocate(1, sizeof(zone_ids));
    for (size_t i = 0; i < count; i++) {
        if (events[i].kind == EVENT_ZONE_START)
            open_zone_with_id(thread, &events[i]);
        else if (events[i].kind == EVENT_ZONE_END)
            print_zone(whole, thread, zone_stack_pop(&thread->open, &events[i]));
        else if (events[i].kind == EVENT_SPAN)
            print_span(whole, thread, &events[i]);
    }
}

static void free_ids(zone_ids *ids)
{
    if (ids != NULL)
        free(ids->by_level);
    free(ids);
}

int run_zones(int argc, char **argv)
{
    static const struct argp own = {
        .args_doc = "FILE...",
        .doc = "List a capture's zones and spans in the order they end. With a time range, list "
               "those that overlap it, with their whole times and their own IDs."};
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
            free_ids(whole.threads[i]->state);
    capture_free(&whole);
    return status;
}
