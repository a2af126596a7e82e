#include "frame_details.h"

#include <math.h>

static int by_self(const void *left, const void *right)
{
    const name_cost *a = left, *b = right;
    if (a->self != b->self)
        return COMPARE(b->self, a->self);
    return a->thread != b->thread ? COMPARE(a->thread, b->thread) : COMPARE(a->name, b->name);
}

name_cost *frame_other_work(frame_analysis *frames, const frame *one, size_t *count, uint64_t *rough_below)
{
    log_window window = {.start = one->start, .end = one->start + one->duration};
    cost_sheet sheet = {0};
    name_cost *work = NULL;
    size_t capacity = *count = 0;
    for (unsigned thread = 0; thread < frames->thread_count; thread++, sheet.count = 0) {
        if (thread != one->thread)
            zone_log_add_costs(&frames->intake.log, thread, &window, &sheet);
        RESERVE(work, capacity, *count + sheet.count);
        for (size_t i = 0; i < sheet.count; i++) {
            work[*count] = sheet.costs[i];
            work[*count].thread = thread;
            *count += sheet.costs[i].self > 0;
        }
    }
    if (*count > 1)
        qsort(work, *count, sizeof *work, by_self);
    *rough_below = sheet.rough_below;
    sheet_free(&sheet);
    return work;
}

frame_item *frame_items(const frame_analysis *frames, const frame *one, event_kind kind, size_t *count)
{
    log_window window = frame_window(one);
    size_t note_count;
    capture_event *notes = zone_log_notes(&frames->intake.log, one->thread, &window, &note_count);
    frame_item *items = allocate(note_count, sizeof *items);
    cost_sheet places = {0};
    for (size_t i = 0; i < note_count; i++) {
        if (notes[i].kind != kind)
            continue;
        const name_cost *place = sheet_cost(&places, notes[i].name);
        frame_item *item = &items[place - places.costs];
        item->name = notes[i].name;
        if (kind == EVENT_VARIABLE)
            variable_add(&item->values, &notes[i]);
        else
            item->values.count++;
    }
    *count = places.count;
    sheet_free(&places);
    free(notes);
    return items;
}

double variable_nearby(const frame_analysis *frames, const frame *one, uint32_t name)
{
    frame_sample around = frames_around(&frames->explainer, one);
    double sum = 0, found = 0;
    for (size_t i = 0; i < around.count; i++) {
        size_t count;
        frame_item *items = frame_items(frames, around.frames[i], EVENT_VARIABLE, &count);
        for (const frame_item *item = items; item < items + count; item++) {
            double last = value_as_double(item->values.last.type, item->values.last.number);
            if (item->name == name && isfinite(last)) {
                sum += last;
                found++;
            }
        }
        free(items);
    }
    return found > 0 ? sum / found : NAN;
}
