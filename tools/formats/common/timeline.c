#include "timeline.h"

#include "tools/base/loss.h"
#include "tools/base/memory.h"

#include <stdlib.h>

timeline_item *timeline_add(timeline *line, unsigned kind, int64_t time, uint32_t name)
{
    RESERVE(line->items, line->capacity, line->count + 1);
    timeline_item *item = &line->items[line->count];
    *item = (timeline_item){
        .time = time, .order = (uint32_t)line->count++, .name = name & ANY_NAME, .kind = kind & 31};
    return item;
}

void timeline_context_free(timeline_context *context)
{
    free(context->places);
}

static int by_time(const void *left_item, const void *right_item)
{
    const timeline_item *left = left_item, *right = right_item;
    return left->time != right->time ? COMPARE(left->time, right->time) : COMPARE(left->order, right->order);
}

static int64_t end_of(const timeline_item *item)
{
    return item->kind == ITEM_SPAN ? item->end : item->time;
}

static int parents_first(const void *left, const void *right)
{
    bool starts_together = ((const timeline_item *)left)->time == ((const timeline_item *)right)->time;
    return starts_together && end_of(left) != end_of(right) ? COMPARE(end_of(right), end_of(left))
                                                            : by_time(left, right);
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
    bool has_halves, has_spans;
    bool halves_are_in_order, halves_match;
    bool span_starts_are_in_order, span_ends_are_in_order;
} survey;

static bool halves_match(const timeline *line)
{
    uint32_t *open = NULL;
    size_t depth = 0, capacity = 0;
    bool do_match = true;
    for (const timeline_item *item = line->items; do_match && item < line->items + line->count; item++) {
        if (item->kind == EVENT_ZONE_START) {
            RESERVE(open, capacity, depth + 1);
            open[depth++] = item->name;
        } else if (item->kind == EVENT_ZONE_END) {
            do_match = depth > 0 && (open[--depth] == item->name || item->name == ANY_NAME);
        }
    }
    free(open);
    return do_match;
}

static survey take_survey(const timeline *line)
{
    survey found = {false, false, true, halves_match(line), true, true};
    int64_t half_time = INT64_MIN, span_start = INT64_MIN, span_end = INT64_MIN;
    for (const timeline_item *item = line->items; item < line->items + line->count; item++) {
        if (item->kind == EVENT_ZONE_START || item->kind == EVENT_ZONE_END) {
            found.has_halves = true;
            found.halves_are_in_order &= item->time >= half_time;
            half_time = item->time;
        } else if (item->kind == ITEM_SPAN) {
            found.has_spans = true;
            found.span_starts_are_in_order &= item->time >= span_start;
            found.span_ends_are_in_order &= item->end >= span_end;
            span_start = item->time;
            span_end = item->end;
        }
    }
    return found;
}

/* A profiler that writes each zone as it ends puts a parent after a child with the same times. */
static void put_later_spans_outside(timeline *line)
{
    for (timeline_item *item = line->items; item < line->items + line->count; item++)
        if (item->kind == ITEM_SPAN && item->end > item->time)
            item->order = UINT32_MAX - item->order;
}

typedef struct sender {
    const timeline_context *context;
    source *from;
    capture_thread *thread;
    int64_t *ends; /* of the open spans */
    size_t depth, capacity;
} sender;

static void send_item(const sender *self, const timeline_item *item)
{
    capture_event event = {.time = (uint64_t)item->time + self->context->shift, .kind = item->kind};
    if (event.time > MAX_TIME_NS) {
        count_loss("times cut to the greatest that a stream holds", 1);
        event.time = MAX_TIME_NS;
    }
    if (item->kind == ITEM_SPAN) {
        event.kind = EVENT_ZONE_START;
    } else if (item->kind > ITEM_VARIABLE) {
        event.kind = EVENT_VARIABLE;
        event.type = (uint8_t)(item->kind - ITEM_VARIABLE);
    }
    if (event.kind != EVENT_ZONE_START)
        event.value = item->value;
    uint32_t name = event.kind != EVENT_ZONE_END && item->name != ANY_NAME ? item->name : EMPTY_NAME;
    source_label(self->from, &event, name);
    source_emit(self->from, self->thread, &event);
}

static void end_span(sender *self, int64_t time)
{
    self->depth--;
    send_item(self, &(timeline_item){.time = time, .kind = EVENT_ZONE_END});
}

static void end_spans_until(sender *self, int64_t time)
{
    while (self->depth > 0 && self->ends[self->depth - 1] <= time)
        end_span(self, self->ends[self->depth - 1]);
}

/* Of two spans that cross, one must give way: the earlier ends where the later starts, or the later ends
 * with the earlier. The smaller change wins. */
static void start_span(sender *self, const timeline_item *span)
{
    int64_t end = span->end;
    while (self->depth > 0 && end > self->ends[self->depth - 1]) {
        int64_t other_end = self->ends[self->depth - 1];
        count_loss("overlapping spans shortened", 1);
        if (end == STILL_OPEN ||
            (uint64_t)end - (uint64_t)other_end <= (uint64_t)other_end - (uint64_t)span->time)
            end = other_end;
        else
            end_span(self, span->time);
    }
    RESERVE(self->ends, self->capacity, self->depth + 1);
    self->ends[self->depth++] = end;
    send_item(self, span);
}

static void arrange(timeline *line, timeline_context *context)
{
    survey found = take_survey(line);
    /* Well-ordered halves show their own nesting, which times cannot where they tie. */
    if (!found.has_spans && found.halves_are_in_order && found.halves_match) {
        sort(line, by_time);
    } else {
        if (found.has_halves) {
            sort(line, by_time);
            timeline_pair(line, context, found.halves_are_in_order);
        } else if (found.span_ends_are_in_order && !found.span_starts_are_in_order) {
            put_later_spans_outside(line);
        }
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
    if (thread_name != NO_NAME)
        send_item(&self, &(timeline_item){.time = line->items[0].time,
                                          .name = thread_name & ANY_NAME,
                                          .kind = EVENT_THREAD_NAME});
    for (const timeline_item *item = line->items; item < line->items + line->count; item++) {
        end_spans_until(&self, item->time);
        if (item->kind == ITEM_SPAN)
            start_span(&self, item);
        else if (item->kind != ITEM_SPENT)
            send_item(&self, item);
    }
    end_spans_until(&self, STILL_OPEN - 1);
    free(self.ends);
}
