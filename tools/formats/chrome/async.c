#include "reader.h"

#include <stdlib.h>

typedef struct async_half {
    timeline_item item;
    uint32_t key, thread;
} async_half;

static uint32_t key_of(chrome_async *self, chrome_event *event)
{
    self->key.used = 0;
    add_to_key(&self->key, event, TEXT_CATEGORY);
    add_to_key(&self->key, event, TEXT_SCOPE);
    add_to_key(&self->key, event, TEXT_GLOBAL_ID);
    if (event->texts[TEXT_GLOBAL_ID].used == 0) {
        add_to_key(&self->key, event, TEXT_PID);
        add_to_key(&self->key, event, TEXT_ID);
    }
    return intern_text(&self->keys, &self->key);
}

static void add_span(chrome_threads *threads, const async_half *start, int64_t end, unsigned kind)
{
    timeline_item *span = timeline_add(&threads->list[start->thread].line, kind, end, start->item.label);
    span->value.as_uint = (uint64_t)end - (uint64_t)start->item.time;
}

/* clang gives every span one ID and writes its halves together, inner spans first. Where their times tie,
 * only that shows which belong together. */
static bool ends_latest(const chrome_async *self, const timeline_context *context, const async_half *end)
{
    if (self->count == 0 || end->item.kind != EVENT_ZONE_END || end->item.label == ANY_LABEL)
        return false;
    const async_half *start = &self->halves[self->count - 1];
    return start->item.kind == EVENT_ZONE_START && start->key == end->key &&
           start->item.time <= end->item.time && timeline_stem(context, start->item.label) == end->item.label;
}

void async_add(chrome_async *self, chrome_threads *threads, chrome_event *event, timeline_item half)
{
    const trace_thread *thread = thread_of(threads, event);
    async_half added = {half, key_of(self, event), (uint32_t)(thread - threads->list)};
    added.item.order = (uint32_t)self->count;
    if (ends_latest(self, &threads->context, &added)) {
        add_span(threads, &self->halves[--self->count], half.time, EVENT_SPAN);
    } else {
        APPEND(self->halves, self->count, self->capacity, added);
    }
}

static int by_key_and_time(const void *left_half, const void *right_half)
{
    const async_half *left = left_half, *right = right_half;
    return left->key != right->key ? COMPARE(left->key, right->key)
                                   : timeline_by_time(&left->item, &right->item);
}

void async_finish(chrome_async *self, chrome_threads *threads, int64_t last_time)
{
    SORT(self->halves, self->count, by_key_and_time);
    timeline line = {0};
    for (size_t done = 0; done < self->count; done += line.count) {
        const async_half *halves = self->halves + done;
        bool was_in_order = true;
        line.count = 0;
        for (size_t i = 0; done + i < self->count && halves[i].key == halves->key; i++) {
            was_in_order &= i == 0 || halves[i - 1].item.order < halves[i].item.order;
            timeline_add(&line, halves[i].item.kind, halves[i].item.time, halves[i].item.label);
        }
        timeline_pair(&line, &threads->context, was_in_order);
        for (size_t i = 0; i < line.count; i++) {
            if (line.items[i].kind == ITEM_ZONE && line.items[i].end == STILL_OPEN)
                add_span(threads, &halves[i], last_time, ITEM_UNFINISHED_SPAN);
            else if (line.items[i].kind == ITEM_ZONE)
                add_span(threads, &halves[i], line.items[i].end, EVENT_SPAN);
        }
    }
    free(line.items);
    free(self->halves);
    free(self->key.buffer);
    name_table_free(&self->keys);
}
