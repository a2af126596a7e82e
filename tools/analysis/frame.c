#include "frame.h"

#include "tools/base/memory.h"

#include <stdlib.h>

static bool goes_before(const frame *one, const frame *other)
{
    if (one->duration != other->duration)
        return one->duration > other->duration;
    return one->start != other->start ? one->start < other->start : one->thread < other->thread;
}

static void *copy_array(const void *array, size_t count, size_t size)
{
    return count > 0 ? memcpy(allocate(count, size), array, count * size) : NULL;
}

static frame *copy_frame(const frame *original)
{
    frame *copy = copy_array(original, 1, sizeof *copy);
    copy->zones = copy_array(original->zones, original->zone_count, sizeof *copy->zones);
    copy->variables = copy_array(original->variables, original->variable_count, sizeof *copy->variables);
    copy->marks = copy_array(original->marks, original->mark_count, sizeof *copy->marks);
    return copy;
}

static void free_frame(frame *copy)
{
    free(copy->zones);
    free(copy->variables);
    free(copy->marks);
    free(copy);
}

frame *frame_list_offer(frame_list *list, const frame *offered)
{
    if (list->count == list->limit) {
        if (list->count == 0 || !goes_before(offered, list->frames[list->count - 1]))
            return NULL;
        free_frame(list->frames[--list->count]);
    }
    if (list->frames == NULL)
        list->frames = allocate(list->limit, sizeof *list->frames);
    size_t at = list->count++;
    for (; at > 0 && goes_before(offered, list->frames[at - 1]); at--)
        list->frames[at] = list->frames[at - 1];
    return list->frames[at] = copy_frame(offered);
}

void frame_list_clear(frame_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free_frame(list->frames[i]);
    free(list->frames);
    *list = (frame_list){.limit = list->limit};
}
