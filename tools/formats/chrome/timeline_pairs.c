#include "timeline.h"

#include <stdlib.h>

/* Each is an item's index plus one, or 0. */
typedef struct name_places {
    size_t open;   /* the latest open start of that name, whose `link` is the one before it */
    size_t coming; /* the last start of that name at the current time */
} name_places;

typedef struct pairing {
    timeline_item *items;
    const timeline_context *context;
    size_t *stack; /* the open starts, among some that have been closed since */
    size_t depth, capacity;
} pairing;

static name_places *places_of(const pairing *self, const timeline_item *item)
{
    return &self->context->places[timeline_stem(self->context, item->label)];
}

static timeline_item *innermost(pairing *self)
{
    while (self->depth > 0 && self->items[self->stack[self->depth - 1]].kind != EVENT_ZONE_START)
        self->depth--;
    return self->depth > 0 ? &self->items[self->stack[self->depth - 1]] : NULL;
}

static timeline_item *namesake(const pairing *self, const timeline_item *end)
{
    size_t place = end->label != ANY_LABEL ? places_of(self, end)->open : 0;
    return place != 0 ? &self->items[place - 1] : NULL;
}

static void open_half(pairing *self, size_t index)
{
    name_places *places = places_of(self, &self->items[index]);
    self->items[index].link = places->open;
    places->open = index + 1;
    places->coming = places->coming == index + 1 ? 0 : places->coming;
    APPEND(self->stack, self->depth, self->capacity, index);
}

static void close_half(pairing *self, timeline_item *start, int64_t time)
{
    places_of(self, start)->open = start->link;
    start->kind = ITEM_ZONE;
    start->end = time;
}

static void spend(pairing *self, timeline_item *end, timeline_item *start)
{
    if (start != NULL) {
        close_half(self, start, end->time);
        end->kind = ITEM_SPENT;
    }
}

/* Unless the start that it names is still to come, or may have been lost. */
static void spend_on_any(pairing *self, timeline_item *end)
{
    timeline_item *start = namesake(self, end);
    if (start == NULL &&
        (end->label == ANY_LABEL || (places_of(self, end)->coming == 0 && !self->context->has_gaps)))
        start = innermost(self);
    spend(self, end, start);
}

/* The items from `first` to before `last` have one time. Where the file was not in order, its order among
 * them means little, and one zone ending as the next of its name starts is the likelier reading. */
static void pair_instant(pairing *self, size_t first, size_t last, bool was_in_order)
{
    timeline_item *items = self->items;
    for (size_t i = first; i < last; i++) {
        if (items[i].kind == EVENT_ZONE_START)
            places_of(self, &items[i])->coming = i + 1;
        else if (items[i].kind == EVENT_ZONE_END && !was_in_order)
            spend(self, &items[i], namesake(self, &items[i]));
    }
    for (size_t i = first; i < last; i++) {
        if (items[i].kind == EVENT_ZONE_START)
            open_half(self, i);
        else if (items[i].kind == EVENT_ZONE_END)
            spend_on_any(self, &items[i]);
    }
    for (size_t i = first; i < last; i++) {
        if (items[i].kind == EVENT_ZONE_END)
            spend_on_any(self, &items[i]);
        if (items[i].kind == EVENT_ZONE_END) {
            count_loss("ends with no start", 1);
            items[i].kind = ITEM_SPENT;
        }
    }
}

void timeline_pair(timeline *line, timeline_context *context, bool was_in_order)
{
    EXTEND(context->places, context->place_count, context->place_capacity, context->names->count);
    pairing self = {.items = line->items, .context = context};
    RESERVE(self.stack, self.capacity, 1);
    for (size_t first = 0, last = 0; first < line->count; first = last) {
        while (last < line->count && line->items[last].time == line->items[first].time)
            last++;
        pair_instant(&self, first, last, was_in_order);
    }
    for (timeline_item *start; (start = innermost(&self)) != NULL;)
        close_half(&self, start, STILL_OPEN);
    free(self.stack);
}
