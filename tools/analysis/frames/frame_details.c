#include "frames.h"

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
    for (unsigned thread = 0;
         (thread = zone_log_next_thread(&frames->intake.log, thread, &window)) < frames->thread_count;
         thread++, sheet.count = 0) {
        if (thread != one->thread)
            zone_log_add_costs(&frames->intake.log, thread, &window, &sheet);
        RESERVE(work, capacity, *count + sheet.count);
        for (size_t i = 0; i < sheet.count; i++) {
            work[*count] = sheet.costs[i];
            work[*count].thread = thread;
            *count += sheet.costs[i].self > 0;
        }
    }
    SORT(work, *count, by_self);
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

/* The zone with the most self time, or NO_NAME unless zones fill most of the stretch. */
static uint32_t zone_filling(frame_analysis *frames, const frame *gap)
{
    cost_sheet sheet = {0};
    log_window window = {.start = gap->start, .end = gap->start + gap->duration};
    zone_log_add_costs(&frames->intake.log, gap->thread, &window, &sheet);
    name_cost most = {0};
    uint64_t filled = 0;
    for (size_t i = 0; i < sheet.count; i++) {
        filled += sheet.costs[i].self;
        most = sheet.costs[i].self > most.self ? sheet.costs[i] : most;
    }
    sheet_free(&sheet);
    return filled > gap->duration / 2 ? most.name : NO_NAME;
}

/* The stretch before the thread's frame at that place, or after its last. */
static frame gap_before(const frame_analysis *frames, uint32_t thread, size_t place)
{
    const frame_track *track = &frames->threads[thread];
    const thread_log *log = &frames->intake.log.threads[thread];
    uint64_t start = place > 0 ? track->frames[place - 1].start + track->frames[place - 1].duration
                               : frames->intake.evidence.first_time;
    uint64_t end = place < track->count ? track->frames[place].start : log->pages[log->count - 1].end;
    return (frame){.start = start,
                   .duration = end > start ? end - start : 0,
                   .thread = thread,
                   .number = (uint32_t)place,
                   .name = NO_NAME};
}

static int by_duration(const void *left, const void *right)
{
    const frame *a = left, *b = right;
    return a->duration != b->duration ? COMPARE(b->duration, a->duration) : COMPARE(a->start, b->start);
}

frame *stalls_outside_frames(frame_analysis *frames, size_t *count)
{
    frame *stalls = NULL;
    size_t capacity = *count = 0;
    uint64_t median = frames_percentile(frames, 50);
    for (uint32_t thread = 0; thread < frames->thread_count; thread++) {
        const frame_track *track = &frames->threads[thread];
        double period = (double)median;
        for (size_t i = 1; i < track->count; i++)
            period += (double)gap_before(frames, thread, i).duration / (double)track->count;
        for (size_t i = 0; track->count > 0 && i <= track->count; i++) {
            frame gap = gap_before(frames, thread, i);
            if (i == track->count && track->is_stopped && unfinished_frame(track) == NULL) {
                gap.flags = EVENT_UNFINISHED;
                gap.name = track->stopped_in;
            } else if ((double)gap.duration > SPIKE_FACTOR * period &&
                       frames->choice.source != FRAMES_SPANS) {
                gap.name = zone_filling(frames, &gap); /* what runs between spans may be in another */
            }
            if (gap.name != NO_NAME)
                APPEND(stalls, *count, capacity, gap);
        }
    }
    SORT(stalls, *count, by_duration);
    return stalls;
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
