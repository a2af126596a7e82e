#include "frames.h"

#include <math.h>

static int by_self(const void *left, const void *right)
{
    const other_work *a = left, *b = right;
    if (a->self != b->self)
        return COMPARE(b->self, a->self);
    return a->thread != b->thread ? COMPARE(a->thread, b->thread) : COMPARE(a->name, b->name);
}

void sort_other_work(other_work *work, size_t count)
{
    SORT(work, count, by_self);
}

other_work *frame_other_work(frame_analysis *frames, const frame *one, size_t *count)
{
    frame_paths *paths = &frames->paths;
    log_window window = {.start = one->start, .end = one->start + one->duration};
    other_work *work = NULL;
    size_t capacity = *count = 0;
    for (unsigned thread = 0;
         (thread = zone_log_next_thread(paths->log, thread, &window, true)) < frames->thread_count;
         thread++) {
        if (thread == one->thread)
            continue;
        paths_clear(paths);
        paths_add_window(paths, thread, &window);
        for (const path_node *pool = paths_pool_by_name(paths); pool < paths->nodes + paths->count; pool++)
            if (pool->of[NOW].self > 0)
                APPEND(work, *count, capacity,
                       (other_work){thread, pool->name, pool->of[NOW].calls, pool->of[NOW].self});
    }
    sort_other_work(work, *count);
    return work;
}

frame_item *frame_items(frame_analysis *frames, const frame *one, event_kind kind, size_t *count)
{
    log_window window = frame_window(one);
    log_reader reader = log_open(&frames->intake.log, one->thread, &window);
    frame_item *items = NULL;
    size_t capacity = *count = 0;
    name_table places = {0};
    for (capture_event event; log_read(&reader, &event);) {
        if (event.kind != kind)
            continue;
        size_t place = name_id_unpadded(&places, &event.name, sizeof event.name);
        EXTEND(items, *count, capacity, place + 1);
        items[place].name = event.name;
        event.value = kind == EVENT_VARIABLE ? event.value : (value){0};
        variable_add(&items[place].values, &event);
    }
    name_table_free(&places);
    return items;
}

/* The stretch before the thread's frame at that place, or after its last. */
static frame gap_before(const frame_analysis *frames, uint32_t thread, size_t place)
{
    const frame_track *track = &frames->threads[thread];
    const thread_log *log = &frames->intake.log.threads[thread];
    uint64_t start =
        place > 0 ? frame_window(&track->frames[place - 1]).end : frames->intake.evidence.first_time;
    return (frame){.start = start,
                   .duration = excess(place < track->count ? track->frames[place].start : log->end, start),
                   .thread = thread,
                   .number = (uint32_t)place,
                   .name = NO_NAME};
}

static bool is_mostly_in_zones(frame_analysis *frames, const frame *gap)
{
    log_window window = {.start = gap->start, .end = gap->start + gap->duration, .is_zone = true};
    log_reader reader = log_open(&frames->intake.log, gap->thread, &window);
    uint64_t time = window.start, outside = 0;
    uint32_t running = reader.running;
    for (capture_event event; log_read(&reader, &event); time = event.time, running = reader.running)
        outside += running == NO_NAME ? event.time - time : 0;
    return outside + (running == NO_NAME ? window.end - time : 0) < gap->duration / 2;
}

uint32_t zone_of_stall(frame_analysis *frames, const frame *stall)
{
    if (stall->flags != 0)
        return frames->threads[stall->thread].stopped_in;
    return explain_difference(frames, &(frame_sample){{stall}, 1}, &(frame_sample){.count = 0}).cause.name;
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
            if (i == track->count && track->is_stopped && unfinished_frame(track) == NULL)
                gap.flags = EVENT_UNFINISHED;
            /* What runs between spans may be in another. */
            if (gap.flags != 0 || ((double)gap.duration > SPIKE_FACTOR * period &&
                                   frames->choice.source != FRAMES_SPANS && is_mostly_in_zones(frames, &gap)))
                APPEND(stalls, *count, capacity, gap);
        }
    }
    SORT(stalls, *count, by_duration);
    return stalls;
}

uint32_t *frames_waits(const frame_analysis *frames, size_t *count)
{
    const tally_list *zones = &frames->intake.evidence.named[FRAMES_ZONES],
                     *others = &frames->intake.unused.named[FRAMES_ZONES];
    uint32_t *waits = NULL;
    size_t capacity = *count = 0;
    for (uint32_t name = 0; name < greater(zones->count, others->count); name++)
        if (is_wait(frames, name) && ((name < zones->count && zones->by_name[name].calls > 0) ||
                                      (name < others->count && others->by_name[name].calls > 0)))
            APPEND(waits, *count, capacity, name);
    return waits;
}

double variable_nearby(frame_analysis *frames, const frame *one, uint32_t name)
{
    enum { REACH = 8 };
    const frame_track *track = &frames->threads[one->thread];
    double sum = 0, found = 0;
    for (size_t i = excess(one->number - 1, REACH); i < track->count && i < one->number + (size_t)REACH;
         i++) {
        const frame *near = &track->frames[i];
        size_t count = 0;
        frame_item *items =
            near != one && !near->is_spike ? frame_items(frames, near, EVENT_VARIABLE, &count) : NULL;
        for (size_t j = 0; j < count; j++) {
            double last = value_as_double(items[j].values.last.type, items[j].values.last.number);
            if (items[j].name == name && isfinite(last)) {
                sum += last;
                found++;
            }
        }
        free(items);
    }
    return found > 0 ? sum / found : NAN;
}
