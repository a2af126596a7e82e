#include "frames.h"

#include "tools/capture/zone_stack.h"

static inline name_tally *tally_of(tally_list *list, uint32_t name)
{
    if (__builtin_expect(name >= list->count, 0))
        EXTEND(list->by_name, list->count, list->capacity, name + (size_t)1);
    return &list->by_name[name];
}

/* Tallies an event that is no start or end. Returns its name in the log. */
__attribute__((noinline)) static uint32_t tally_other(frame_intake *intake, frame_evidence *evidence,
                                                      uint64_t thread, const capture_event *event)
{
    if (event->kind == EVENT_SPAN) {
        tally_call(tally_of(&evidence->named[FRAMES_SPANS], event->name), thread, event->value.as_uint);
    } else if (event->kind == EVENT_FRAME) {
        evidence->boundary_count++;
        evidence->boundary_threads |= thread;
    } else if (event->kind == EVENT_MARK) {
        uint32_t name = name_id(&intake->marks, event->text, event->text_size);
        name_tally *tally = tally_of(&evidence->named[FRAMES_MARKS], name);
        tally_call(tally, thread, tally->calls > 0 ? excess(event->time, tally->last_end) : 0);
        tally->last_end = event->time;
        return name;
    }
    return event->name;
}

/* Returns the end of it. */
__attribute__((noinline)) static log_record *put_note(log_record *at, const capture_event *event,
                                                      uint32_t name, uint32_t running)
{
    log_note note = {event->time, event->value, name, running, event->kind, event->type, event->flags};
    *at = (log_record){0, RECORD_NOTE};
    return mempcpy(at + 1, &note, sizeof note);
}

/* Logs and tallies as many of the events as the thread's page holds, and returns how many. A zone's key is
 * its name. */
static size_t fill_page(frame_intake *intake, frame_evidence *evidence, unsigned thread,
                        const capture_event *events, size_t count)
{
    zone_stack open = intake->stacks[thread];
    uint32_t running = open.depth > 0 ? open.zones[open.depth].name : NO_NAME;
    thread_log *own = zone_log_reserve(&intake->log, thread, count, events->time, running);
    log_page *page = &own->pages[own->count - 1];
    log_record *record = own->filling + page->count, *full = own->filling + own->room - (1 + NOTE_RECORDS);
    uint64_t time = own->end, bit = thread_bit(thread);
    const capture_event *event = events, *end = events + count;
    for (; event < end && record < full; time = event++->time) {
        uint64_t gap = event->time - time, word;
        uint32_t name = running;
        if (event->kind == EVENT_ZONE_START) {
            name = running = event->name;
            zone_stack_push(&open, event, running);
            word = record_word(running, RECORD_START);
        } else if (event->kind == EVENT_ZONE_END) {
            closed_zone closed = zone_stack_pop(&open, event);
            name_tally *tally = tally_of(&evidence->named[FRAMES_ZONES], name);
            tally_call(tally, bit, closed.duration);
            if (tally->last_end - closed.start - 1 < closed.duration)
                tally->recursive += closed.duration;
            tally->has_children |= closed.self != closed.duration;
            tally->last_end = event->time;
            running = closed.parent_key;
            word = record_word(running, RECORD_END);
        } else {
            name = tally_other(intake, evidence, bit, event);
            word = UINT64_MAX;
        }
        if (TPROF_UNLIKELY((gap | word) > UINT16_MAX || event->flags != 0))
            record = put_note(record, event, name, running);
        else
            *record++ = (log_record){(uint16_t)gap, (uint16_t)word};
    }
    page->count = (uint32_t)(record - own->filling);
    own->end = time;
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

void intake_take(frame_intake *intake, unsigned thread, const capture_event *events, size_t count,
                 bool may_have_frames)
{
    if (intake->stack_count == 0)
        intake->evidence.first_time = UINT64_MAX;
    EXTEND(intake->stacks, intake->stack_count, intake->stack_capacity, thread + (size_t)1);
    note_times(&intake->evidence, events, count);
    intake->log.size += count;
    for (size_t taken = 0; taken < count;)
        taken += fill_page(intake, may_have_frames ? &intake->evidence : &intake->unused, thread,
                           events + taken, count - taken);
    zone_stack_trim(&intake->stacks[thread]);
}

void intake_settle(frame_intake *intake, const name_table *names)
{
    tally_list *lists = intake->evidence.named;
    lists[FRAMES_ZONES].names = lists[FRAMES_SPANS].names = names;
    lists[FRAMES_MARKS].names = &intake->marks;
    zone_log_index(&intake->log);
}

void intake_free(frame_intake *intake)
{
    for (size_t i = 0; i < intake->stack_count; i++)
        free(intake->stacks[i].zones);
    for (size_t i = 0; i < COUNT_OF(intake->evidence.named); i++) {
        free(intake->evidence.named[i].by_name);
        free(intake->unused.named[i].by_name);
    }
    zone_log_free(&intake->log);
    name_table_free(&intake->marks);
    free(intake->stacks);
}
