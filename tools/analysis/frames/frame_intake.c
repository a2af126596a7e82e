#include "frames.h"

#include "tools/capture/zone_stack.h"

static inline name_tally *tally_of(tally_list *list, uint32_t name)
{
    if (__builtin_expect(name >= list->count, 0))
        EXTEND(list->by_name, list->count, list->capacity, name + (size_t)1);
    return &list->by_name[name];
}

/* Logs and tallies an event that is no start or end. Returns the bits of its record. */
__attribute__((noinline)) static uint32_t take_other(frame_intake *intake, unsigned thread, log_page *page,
                                                     const log_record *record, capture_event event)
{
    if (event.kind == EVENT_CHECKPOINT || event.kind == EVENT_THREAD_NAME)
        return 0;
    if (event.kind == EVENT_SPAN) {
        tally_call(tally_of(&intake->evidence.named[FRAMES_SPANS], event.name), thread_bit(thread),
                   event.value.as_uint);
    } else if (event.kind == EVENT_FRAME) {
        intake->evidence.boundary_count++;
    } else if (event.kind == EVENT_MARK) {
        event.name = name_id(&intake->marks, event.text, event.text_size);
        event.value.as_uint = 0;
        name_tally *tally = tally_of(&intake->evidence.named[FRAMES_MARKS], event.name);
        bool follows = tally->calls > 0 && event.time > tally->last_end;
        tally_call(tally, thread_bit(thread), follows ? event.time - tally->last_end : 0);
        tally->last_end = event.time;
    }
    zone_log_note(&intake->log, page, (size_t)(record - page->records), &event);
    return RECORD_NOTE;
}

/* Logs and tallies as many of the events as the thread's page holds, and returns how many. A zone's key is
 * its name. */
static size_t fill_page(frame_intake *intake, unsigned thread, const capture_event *events, size_t count)
{
    zone_stack open = intake->stacks[thread];
    uint32_t running = open.depth > 0 ? open.zones[open.depth].name : NO_NAME;
    log_page *page = zone_log_page(&intake->log, thread, count, events->time, open.depth, running);
    log_record *record = page->records + page->count;
    uint64_t time = page->end, bit = thread_bit(thread);
    if (events->time - time > UINT32_MAX) {
        *record = (log_record){(uint32_t)((events->time - time) >> 32), record_word(running, RECORD_LEAP)};
        time += record_gap(*record++);
    }
    size_t room = (size_t)(page->records + page->capacity - record);
    const capture_event *event = events, *end = events + (count < room ? count : room);
    for (; event < end && event->time - time <= UINT32_MAX; time = event++->time) {
        uint32_t bits = event->flags & EVENT_CUT;
        if (event->kind == EVENT_ZONE_START) {
            running = event->name;
            zone_stack_push(&open, event, running);
            bits |= RECORD_START;
        } else if (event->kind == EVENT_ZONE_END) {
            closed_zone closed = zone_stack_pop(&open, event);
            name_tally *tally = tally_of(&intake->evidence.named[FRAMES_ZONES], running);
            tally_call(tally, bit, closed.duration);
            if (tally->last_end - closed.start - 1 < closed.duration)
                tally->recursive += closed.duration;
            tally->has_children |= closed.self != closed.duration;
            tally->last_end = event->time;
            running = closed.parent_key;
            bits |= RECORD_END;
        } else {
            bits = take_other(intake, thread, page, record, *event);
        }
        *record++ = (log_record){(uint32_t)(event->time - time), record_word(running, bits)};
    }
    page->count = (size_t)(record - page->records);
    page->end = time;
    intake->stacks[thread] = open;
    return (size_t)(event - events);
}

static void note_times(frame_evidence *evidence, const capture_event *events, size_t count)
{
    for (size_t i = 0; i < count && events[i].time < evidence->first_time; i++)
        if (events[i].kind != EVENT_CHECKPOINT && events[i].kind != EVENT_THREAD_NAME)
            evidence->first_time = events[i].time;
    if (count > 0 && events[count - 1].time > evidence->last_time)
        evidence->last_time = events[count - 1].time;
}

void intake_take(frame_intake *intake, unsigned thread, const capture_event *events, size_t count)
{
    if (intake->stack_count == 0)
        intake->evidence.first_time = UINT64_MAX;
    EXTEND(intake->stacks, intake->stack_count, intake->stack_capacity, thread + (size_t)1);
    note_times(&intake->evidence, events, count);
    for (size_t taken = 0; taken < count;)
        taken += fill_page(intake, thread, events + taken, count - taken);
    zone_stack_trim(&intake->stacks[thread]);
}

void intake_settle(frame_intake *intake, const name_table *names)
{
    tally_list *lists = intake->evidence.named;
    lists[FRAMES_ZONES].names = lists[FRAMES_SPANS].names = names;
    lists[FRAMES_MARKS].names = &intake->marks;
    /* A frame that is still open must be found before its start is folded. */
    for (unsigned thread = 0; thread < intake->stack_count; thread++)
        for (size_t level = 1; level <= intake->stacks[thread].depth; level++)
            tally_of(&lists[FRAMES_ZONES], intake->stacks[thread].zones[level].name)->threads |=
                thread_bit(thread);
}

void intake_free(frame_intake *intake)
{
    for (size_t i = 0; i < intake->stack_count; i++)
        free(intake->stacks[i].zones);
    for (size_t i = 0; i < COUNT_OF(intake->evidence.named); i++)
        free(intake->evidence.named[i].by_name);
    zone_log_free(&intake->log);
    name_table_free(&intake->marks);
    free(intake->stacks);
}
