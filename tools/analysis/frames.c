#include "frames.h"

#include <math.h>
#include <stdlib.h>

typedef struct frame_thread {
    zone_stack open;
    size_t frame_level; /* of the open frame, or 0 */
    frame current;      /* or else the last */
    size_t zone_capacity, variable_capacity, mark_capacity;
} frame_thread;

typedef enum item_kind { ITEM_ZONE, ITEM_VARIABLE, ITEM_MARK, ITEM_KINDS } item_kind;

static uint32_t known_name(frame_analysis *frames, const capture_event *event)
{
    uint32_t name =
        event->kind == EVENT_MARK ? name_id(frames->names, event->text, event->text_size) : event->name;
    EXTEND(frames->history, frames->history_count, frames->history_capacity, name + (size_t)1);
    return name;
}

/* The place is left over from an earlier frame unless the entry there has the name. */
static uint32_t *place_of(frame_analysis *frames, const frame *current, item_kind kind, uint32_t name)
{
    size_t item = pair_place(&frames->item_ids, current->thread * ITEM_KINDS + kind, name);
    EXTEND(frames->places, frames->place_count, frames->place_capacity, item + 1);
    return &frames->places[item];
}

#define FIND_OR_ADD(place, wanted, array, count, capacity)                                                   \
    if (*(place) >= (count) || (array)[*(place)].name != (wanted)) {                                         \
        *(place) = (uint32_t)(count);                                                                        \
        EXTEND(array, count, capacity, *(place) + (size_t)1);                                                \
        (array)[*(place)].name = (wanted);                                                                   \
    }

static void add_zone(frame_analysis *frames, frame_thread *thread, const closed_zone *closed)
{
    frame *current = &thread->current;
    uint32_t *place = place_of(frames, current, ITEM_ZONE, closed->key);
    FIND_OR_ADD(place, closed->key, current->zones, current->zone_count, thread->zone_capacity);
    frame_zone *zone = &current->zones[*place];
    if (zone->calls++ == 0 || closed->self > zone->greatest_self) {
        zone->greatest_self = closed->self;
        zone->parent = closed->level > thread->frame_level ? closed->parent_key : NO_NAME;
    }
    zone->self += closed->self;
    if ((closed->flags & EVENT_UNFINISHED) && current->stopped_in == NO_NAME)
        current->stopped_in = closed->key;
}

static void add_other(frame_analysis *frames, frame_thread *thread, const capture_event *event)
{
    frame *current = &thread->current;
    if (event->kind == EVENT_VARIABLE) {
        uint32_t name = known_name(frames, event), *place = place_of(frames, current, ITEM_VARIABLE, name);
        FIND_OR_ADD(place, name, current->variables, current->variable_count, thread->variable_capacity);
        variable_add(&current->variables[*place].values, event);
    } else if (event->kind == EVENT_MARK) {
        uint32_t name = known_name(frames, event), *place = place_of(frames, current, ITEM_MARK, name);
        FIND_OR_ADD(place, name, current->marks, current->mark_count, thread->mark_capacity);
        current->marks[*place].count++;
    } else if (event->kind == EVENT_WAIT) {
        add_to(&current->wait, event->value.as_uint);
    } else if (event->kind == EVENT_DROPPED) {
        add_to(&current->dropped_events, event->value.as_uint);
    }
}

static void add_to_history(frame_analysis *frames, const frame *whole)
{
    if (frames->durations.count == 0 || whole->duration < frames->min)
        frames->min = whole->duration;
    if (whole->duration > frames->max)
        frames->max = whole->duration;
    add_to(&frames->total, whole->duration);
    histogram_add(&frames->durations, whole->duration, FINE_BITS);
    for (const frame_zone *zone = whole->zones; zone < whole->zones + whole->zone_count; zone++) {
        histogram_add(&frames->history[zone->name].self, zone->self, FINE_BITS);
        histogram_add(&frames->history[zone->name].calls, zone->calls, FINE_BITS);
    }
    for (size_t i = 0; i < whole->variable_count; i++) {
        const frame_variable *variable = &whole->variables[i];
        double last = value_as_double(variable->values.last.type, variable->values.last.number);
        if (isfinite(last)) {
            frames->history[variable->name].value_sum += last;
            frames->history[variable->name].value_count++;
        }
    }
}

static void end_frame(frame_analysis *frames, frame_thread *thread, const closed_zone *closed)
{
    frame *ended = &thread->current;
    ended->duration = closed->duration;
    ended->flags = closed->flags & EVENT_CUT;
    thread->frame_level = 0;
    if (ended->flags != 0)
        frames->cut_count++;
    else
        add_to_history(frames, ended);
    frame *kept = frame_list_offer(&frames->worst, ended);
    if (kept != NULL)
        kept->unlogged_below = zone_log_gaps_from(&frames->log, ended->start);
    if (ended->flags & EVENT_UNFINISHED)
        frame_list_offer(&frames->unfinished, ended);
    frame_list_offer(&frames->recent, ended);
    if (frames->on_frame != NULL)
        frames->on_frame(frames->context, ended);
}

/* No frame still to come can start before this, unless in a thread that has had none. */
static uint64_t earliest_next_frame(const frame_analysis *frames)
{
    uint64_t earliest = UINT64_MAX;
    for (size_t i = 0; i < frames->thread_count; i++) {
        const frame *latest = &frames->threads[i].current;
        if (latest->number > 0 && latest->start + latest->duration < earliest)
            earliest = latest->start + latest->duration;
    }
    return earliest;
}

static void thin_log(frame_analysis *frames)
{
    frame **worst = frames->worst.frames;
    time_span spans[MAX_WORST_FRAMES];
    for (size_t i = 0; i < frames->worst.count; i++)
        spans[i] = (time_span){worst[i]->start, worst[i]->start + worst[i]->duration};
    uint64_t below = zone_log_thin(&frames->log, spans, frames->worst.count, earliest_next_frame(frames));
    for (size_t i = 0; i < frames->worst.count; i++)
        worst[i]->unlogged_below = below > worst[i]->unlogged_below ? below : worst[i]->unlogged_below;
}

static void take_start(frame_analysis *frames, unsigned index, const capture_event *start)
{
    frame_thread *thread = &frames->threads[index];
    uint32_t name = known_name(frames, start);
    zone_stack_push(&thread->open, start, name);
    if (thread->frame_level != 0)
        return;
    frames->history[name].top_level_calls += thread->open.depth == 1;
    if (!starts_frame(&frames->rule, name_of(frames->names, name), thread->open.depth))
        return;
    thread->frame_level = thread->open.depth;
    const frame *last = &thread->current;
    thread->current = (frame){.number = last->number + 1,
                              .thread = index,
                              .name = name,
                              .stopped_in = NO_NAME,
                              .start = start->time,
                              .zones = last->zones,
                              .variables = last->variables,
                              .marks = last->marks};
}

static void take_end(frame_analysis *frames, unsigned index, const capture_event *end)
{
    frame_thread *thread = &frames->threads[index];
    closed_zone closed = zone_stack_pop(&thread->open, end);
    if (frames->logs_zones) {
        if (frames->log.count == ZONE_LOG_SIZE)
            thin_log(frames);
        zone_log_add(&frames->log, index, &closed);
    }
    if (thread->frame_level != 0)
        add_zone(frames, thread, &closed);
    if (closed.level == thread->frame_level)
        end_frame(frames, thread, &closed);
}

void frames_take(frame_analysis *frames, unsigned thread, const capture_event *events, size_t count)
{
    EXTEND(frames->threads, frames->thread_count, frames->thread_capacity, thread + (size_t)1);
    for (size_t i = 0; i < count; i++) {
        if (events[i].kind == EVENT_ZONE_START)
            take_start(frames, thread, &events[i]);
        else if (events[i].kind == EVENT_ZONE_END)
            take_end(frames, thread, &events[i]);
        else if (frames->threads[thread].frame_level != 0)
            add_other(frames, &frames->threads[thread], &events[i]);
    }
    if (count > 0 && events[count - 1].time > frames->last_time)
        frames->last_time = events[count - 1].time;
}

void frames_free(frame_analysis *frames)
{
    for (size_t i = 0; i < frames->thread_count; i++) {
        free(frames->threads[i].open.zones);
        free(frames->threads[i].current.zones);
        free(frames->threads[i].current.variables);
        free(frames->threads[i].current.marks);
    }
    for (size_t i = 0; i < frames->history_count; i++) {
        histogram_free(&frames->history[i].self);
        histogram_free(&frames->history[i].calls);
    }
    frame_list_clear(&frames->worst);
    frame_list_clear(&frames->unfinished);
    frame_list_clear(&frames->recent);
    histogram_free(&frames->durations);
    pair_table_free(&frames->item_ids);
    free(frames->history);
    free(frames->threads);
    free(frames->places);
    free(frames->log.zones);
}
