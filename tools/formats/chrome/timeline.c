#include "timeline.h"

#include <stdlib.h>

enum { FIRST_LISTED_LABEL = 1 << 26 };

timeline_item *timeline_add(timeline *line, unsigned kind, int64_t time, uint32_t label)
{
    RESERVE(line->items, line->capacity, line->count + 1);
    timeline_item *item = &line->items[line->count];
    *item = (timeline_item){
        .time = time, .order = (uint32_t)line->count++, .label = label & ANY_LABEL, .kind = kind & ANY_KIND};
    return item;
}

bool timeline_has_room(const timeline_context *context, size_t count)
{
    return context->names->count + count < FIRST_LISTED_LABEL &&
           context->labels.count + count < FIRST_LISTED_LABEL;
}

uint32_t timeline_label_number(timeline_context *context, timeline_label label)
{
    if (label.stem == label.name && label.site == NO_SITE)
        return label.name;
    return FIRST_LISTED_LABEL + name_id_unpadded(&context->labels, &label, sizeof label);
}

timeline_label timeline_label_of(const timeline_context *context, uint32_t number)
{
    timeline_label label = {number, number, NO_SITE};
    if (number == ANY_LABEL)
        label.name = EMPTY_NAME;
    else if (number >= FIRST_LISTED_LABEL)
        memcpy(&label, name_of(&context->labels, number - FIRST_LISTED_LABEL).bytes, sizeof label);
    return label;
}

void timeline_context_free(timeline_context *context)
{
    name_table_free(&context->labels);
    free(context->places);
}

int timeline_by_time(const void *left_item, const void *right_item)
{
    const timeline_item *left = left_item, *right = right_item;
    return left->time != right->time ? COMPARE(left->time, right->time) : COMPARE(left->order, right->order);
}
