#include "timeline.h"

#include <stdlib.h>

static int64_t end_of(const timeline_item *item)
{
    return item->kind == ITEM_ZONE ? item->end : item->time;
}

static int parents_first(const void *left, const void *right)
{
    bool starts_together = ((const timeline_item *)left)->time == ((const timeline_item *)right)->time;
    return starts_together && end_of(left) != end_of(right) ? COMPARE(end_of(right), end_of(left))
                                                            : timeline_by_time(left, right);
}

static void sort(timeline *line, int (*compare)(const void *, const void *))
{
    size_t sorted = 1;
    while (sorted < line->count && compare(&line->items[sorted - 1], &line->items[sorted]) < 0)
        sorted++;
    if (sorted < line->count)
        qsort(line->items, line->count, sizeof *line->items, compare);
}

/* What the order of the file shows. */
typedef struct survey {
    bool has_halves, has_wholes;
    bool halves_are_in_order, halves_match;
    bool whole_starts_are_in_order, whole_ends_are_in_order;
} survey;

static bool halves_match(const timeline *line, const timeline_context *context)
{
    uint32_t *open = NULL;
    size_t depth = 0, capacity = 0;
    bool do_match = true;
    for (const timeline_item *item = line->items; do_match && item < line->items + line->count; item++) {
        if (item->kind == EVENT_ZONE_START) {
            APPEND(open, depth, capacity, timeline_stem(context, item->label));
        } else if (item->kind == EVENT_ZONE_END) {
            do_match = depth > 0 && (open[--depth] == item->label || item->label == ANY_LABEL);
        }
    }
    free(open);
    return do_match;
}

static survey take_survey(const timeline *line, const timeline_context *context)
{
    survey found = {false, false, true, halves_match(line, context), true, true};
    int64_t half_time = INT64_MIN, whole_start = INT64_MIN, whole_end = INT64_MIN;
    for (const timeline_item *item = line->items; item < line->items + line->count; item++) {
        if (item->kind == EVENT_ZONE_START || item->kind == EVENT_ZONE_END) {
            found.has_halves = true;
            found.halves_are_in_order &= item->time >= half_time;
            half_time = item->time;
        } else if (item->kind == ITEM_ZONE) {
            found.has_wholes = true;
            found.whole_starts_are_in_order &= item->time >= whole_start;
            found.whole_ends_are_in_order &= item->end >= whole_end;
            whole_start = item->time;
            whole_end = item->end;
        }
    }
    return found;
}

/* A profiler that writes each zone as it ends puts a parent after a child with the same times. */
static void put_later_zones_outside(timeline *line)
{
    for (timeline_item *item = line->items; item < line->items + line->count; item++)
        if (item->kind == ITEM_ZONE && item->end > item->time)
            item->order = UINT32_MAX - item->order;
}

static void make_span(timeline_item *zone)
{
    int64_t end = zone->end;
    zone->value.as_uint = (uint64_t)end - (uint64_t)zone->time;
    zone->time = end;
    zone->kind = EVENT_SPAN;
}

static uint64_t duration_of(const timeline_item *zone)
{
    return (uint64_t)zone->end - (uint64_t)zone->time;
}

/* Two zones that cross cannot both stay in the tree, so the shorter becomes a span. A zone with no end ends
 * with its parent. Returns whether any became a span, which upsets the order. */
static bool separate_crossing_zones(timeline *line)
{
    timeline_item **open = NULL;
    size_t depth = 0, capacity = 0;
    bool has_spans = false;
    for (timeline_item *item = line->items; item < line->items + line->count; item++) {
        while (depth > 0 && open[depth - 1]->end <= item->time)
            depth--;
        while (item->kind == ITEM_ZONE && depth > 0 && item->end > open[depth - 1]->end) {
            if (item->end == STILL_OPEN) {
                count_loss("zones with no end, ended with their parents", 1);
                item->end = open[depth - 1]->end;
            } else {
                make_span(duration_of(item) <= duration_of(open[depth - 1]) ? item : open[--depth]);
                has_spans = true;
            }
        }
        if (item->kind == ITEM_ZONE)
            APPEND(open, depth, capacity, item);
    }
    free(open);
    return has_spans;
}

typedef struct sender {
    const timeline_context *context;
    source *from;
    capture_thread *thread;
    int64_t *ends; /* of the open zones */
    size_t depth, capacity;
} sender;

static void send_item(const sender *self, const timeline_item *item)
{
    capture_event event = {.time = (uint64_t)item->time + self->context->shift, .kind = item->kind};
    if (event.time > MAX_TIME_NS) {
        count_loss("times cut to the greatest that a stream holds", 1);
        event.time = MAX_TIME_NS;
    }
    if (item->kind == ITEM_ZONE) {
        event.kind = EVENT_ZONE_START;
    } else if (item->kind == ITEM_UNFINISHED_SPAN) {
        event.kind = EVENT_SPAN;
        event.flags = EVENT_UNFINISHED;
    } else if (item->kind == ITEM_FRAME_WITH_CPU_TIME) {
        event.kind = EVENT_FRAME;
        event.flags = EVENT_HAS_CPU_TIME;
    } else if (item->kind > ITEM_VARIABLE) {
        event.kind = EVENT_VARIABLE;
        event.type = (uint8_t)(item->kind - ITEM_VARIABLE);
    }
    if (event.kind != EVENT_ZONE_START)
        event.value = item->value;
    if (event.kind == EVENT_SPAN && event.value.as_uint > event.time)
        event.value.as_uint = event.time;
    if (event.kind == EVENT_DROPPED)
        event.type = (uint8_t)item->label;
    bool has_name = event.kind != EVENT_ZONE_END && event.kind != EVENT_DROPPED;
    timeline_label label = timeline_label_of(self->context, has_name ? item->label : ANY_LABEL);
    source_label(self->from, &event, label.name);
    event.site = label.site;
    source_emit(self->from, self->thread, &event);
}

static void end_zones_until(sender *self, int64_t time)
{
    while (self->depth > 0 && self->ends[self->depth - 1] <= time)
        send_item(self, &(timeline_item){.time = self->ends[--self->depth], .kind = EVENT_ZONE_END});
}

static void arrange(timeline *line, timeline_context *context)
{
    survey found = take_survey(line, context);
    /* Well-ordered halves show their own nesting, which times cannot where they tie. */
    if (!found.has_wholes && found.halves_are_in_order && found.halves_match) {
        sort(line, timeline_by_time);
    } else {
        if (found.has_halves) {
            sort(line, timeline_by_time);
            timeline_pair(line, context, found.halves_are_in_order);
        } else if (found.whole_ends_are_in_order && !found.whole_starts_are_in_order) {
            put_later_zones_outside(line);
        }
        sort(line, parents_first);
        if (separate_crossing_zones(line))
            sort(line, parents_first);
    }
}

void timeline_send(timeline *line, uint32_t thread_name, timeline_context *context, source *from,
                   capture_thread *thread)
{
    if (line->count == 0)
        return;
    arrange(line, context);
    sender self = {.context = context, .from = from, .thread = thread};
    if (thread_name != EMPTY_NAME)
        send_item(&self, &(timeline_item){.time = line->items[0].time,
                                          .label = thread_name & ANY_LABEL,
                                          .kind = EVENT_THREAD_NAME});
    for (const timeline_item *item = line->items; item < line->items + line->count; item++) {
        end_zones_until(&self, item->time);
        if (item->kind == ITEM_ZONE)
            APPEND(self.ends, self.depth, self.capacity, item->end);
        if (item->kind != ITEM_SPENT)
            send_item(&self, item);
    }
    end_zones_until(&self, STILL_OPEN - 1);
    free(self.ends);
}
