#include "results.h"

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

/* `zone` has times in nanoseconds, and no name yet. */
static void list_zone(const capture *whole, const capture_thread *thread, tprof_zone zone, name_text name,
                      table_format format)
{
    output *out = standard_output();
    if (format == FORMAT_LISTING2) {
        output_commit(out, tprof_list_zone(begin_listing_line(out, whole, thread), &zone) - strlen("\n"));
        list_hex_name(out, name);
        output_text(out, "\n");
    } else if (zone.level == 0) {
        count_loss("spans, which only listing2 has", 1);
    } else {
        uint64_t end = narrow_time(zone.start + zone.duration);
        zone.start = narrow_time(zone.start);
        zone.duration = end - zone.start;
        zone.name = name.bytes;
        zone.name_size = narrow_name_size(name.bytes, name.size, TPROF_MAX_NAME);
        output_commit(out, tprof_list_zone(begin_listing_line(out, whole, thread), &zone));
    }
}

static void print_place(table *rows, const tprof_zone *zone)
{
    const uint64_t numbers[] = {zone->id, zone->parent, zone->level};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (zone->level > 0)
            table_count(rows, numbers[i]);
        else if (i == 0 && rows->format == FORMAT_TEXT)
            table_word(rows, "span");
        else
            table_blank(rows);
    }
}

/* A span has no ID, parent or level. */
static void print_zone(capture *whole, const capture_thread *thread, closed_zone closed)
{
    zone_list *list = whole->context;
    uint64_t start = closed.start, end = start + closed.duration;
    if (start >= list->end || list->start == list->end || (start < list->start && end <= list->start))
        return;
    name_text name = name_of(whole->names, closed.name);
    tprof_zone zone = {.level = closed.level, .start = start, .duration = closed.duration};
    size_t indent = closed.level > 0 ? closed.level - 1 : 0;
    if (closed.level > 0) {
        const uint64_t *ids = ((const zone_ids *)thread->state)->by_level;
        zone.id = ids[closed.level];
        zone.parent = ids[closed.level - 1];
    }
    if (list->records.format >= FORMAT_LISTING) {
        list_zone(whole, thread, zone, name, list->records.format);
        return;
    }
    table *rows = begin_record(&list->records, whole, thread);
    print_place(rows, &zone);
    table_time(rows, start);
    table_duration(rows, closed.duration);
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
            print_zone(whole, thread, span_as_zone(&events[i]));
    }
    zone_stack_trim(&thread->open);
}

static void free_ids(zone_ids *ids)
{
    if (ids != NULL)
        free(ids->by_level);
    free(ids);
}

int run_zones(int argc, char **argv)
{
    const command_line line = {
        "FILE...",
        "List a capture's zones and spans in the order they end. With a time range, list "
        "those that overlap it, with their whole times and their own IDs.",
        .takes = TAKES_FILES | TAKES_RANGE | TAKES_LISTING};
    shared_options shared = parse_command_line(&line, argc, argv);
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
