#include "frames.h"

typedef struct frame_search {
    frame_track *track;
    unsigned thread;
    const frame_filter *filter;
    log_reader reader;
} frame_search;

/* Its first record follows the one just read. */
static void open_frame(frame_search *search, uint32_t name, unsigned flags)
{
    log_place place = log_place_of(&search->reader);
    search->track->open = (frame){.start = place.time,
                                  .first_record = place.position,
                                  .running = place.running,
                                  .thread = search->thread,
                                  .number = (uint32_t)search->track->count + 1,
                                  .name = name,
                                  .flags = (uint8_t)(flags & EVENT_CUT)};
}

static void close_frame(frame_search *search, uint64_t last_record, unsigned flags)
{
    frame_track *track = search->track;
    frame *open = &track->open;
    open->duration = search->reader.time - open->start;
    open->last_record = last_record;
    open->flags |= (uint8_t)(flags & EVENT_CUT);
    open->has_wait |= track->has_recorded_waits;
    open->recorded_wait = lesser(open->recorded_wait, open->duration);
    open->wait = greater(open->wait, open->recorded_wait);
    APPEND(track->frames, track->count, track->capacity, *open);
    open->number = track->open_depth = 0;
}

/* CPU time is known only from one boundary to the next. What a frame has of that stretch, beyond all the CPU
 * time in it, was surely off the CPU. */
static void add_time_off_cpu(frame *one, uint64_t end, uint64_t from, uint64_t cpu_time)
{
    uint64_t length = end - greater(one->start, from);
    one->wait = lesser(one->wait + excess(length, cpu_time), end - one->start);
    one->has_wait = true;
}

static void take_cpu_time(frame_track *track, const capture_event *boundary)
{
    capture_event last = track->boundary;
    track->boundary = *boundary;
    if (!(last.flags & boundary->flags & EVENT_HAS_CPU_TIME) || boundary->value.as_uint < last.value.as_uint)
        return;
    uint64_t cpu_time = boundary->value.as_uint - last.value.as_uint;
    if (track->open.number != 0)
        add_time_off_cpu(&track->open, boundary->time, last.time, cpu_time);
    for (size_t i = track->count; i-- > 0 && frame_window(&track->frames[i]).end > last.time;)
        add_time_off_cpu(&track->frames[i], frame_window(&track->frames[i]).end, last.time, cpu_time);
}

/* Between two frames, it goes with the earlier. */
static void take_wait(frame_track *track, uint32_t name, uint64_t start, uint64_t end)
{
    enum { MOST_IN_A_FRAME = 16 };
    uint32_t number = track->open.number != 0 ? track->open.number : (uint32_t)track->count;
    size_t at = track->wait_count;
    while (at > 0 && track->waits[at - 1].number == number && track->waits[at - 1].name != name)
        at--;
    if (at == 0 || track->waits[at - 1].number != number) {
        if (number == 0 || track->wait_count - at == MOST_IN_A_FRAME)
            return;
        APPEND(track->waits, track->wait_count, track->wait_capacity,
               (frame_wait){.name = name, .number = number});
        at = track->wait_count;
    }
    frame_wait *wait = &track->waits[at - 1];
    wait->time += end - start;
    wait->inside += track->open.number != 0 ? end - start : 0;
    wait->start = wait->end == start && wait->time > end - start ? wait->start : start;
    wait->end = end;
}

static void take_note(frame_search *search, const capture_event *event, uint64_t position)
{
    frame_track *track = search->track;
    frame_source source = search->filter->source;
    if (event->kind == EVENT_FRAME && source != FRAMES_SPANS)
        take_cpu_time(track, event);
    if (event->kind == EVENT_WAIT) {
        track->has_recorded_waits = true;
        add_to(&track->open.recorded_wait, event->value.as_uint);
    } else if (counts_lost_events(event)) {
        add_to(&track->open.dropped_events, event->value.as_uint);
    } else if (event->kind == EVENT_SPAN && source == FRAMES_SPANS &&
               search->filter->matches[event->name + 1]) {
        open_frame(search, event->name, 0);
        track->open.start -= event->value.as_uint;
        close_frame(search, 0, event->flags);
        track->frames[track->count - 1].has_wait = false;
    } else if ((event->kind == EVENT_FRAME && source == FRAMES_BOUNDARIES) ||
               (event->kind == EVENT_MARK && source == FRAMES_MARKS &&
                search->filter->matches[event->name + 1])) {
        if (track->open.number != 0)
            close_frame(search, position, 0);
        open_frame(search, NO_NAME, 0);
    }
}

/* What follows the last boundary or mark is a frame only if the thread never got out of it. */
static void take_end(frame_search *search, const capture_event *end, uint64_t position)
{
    frame_track *track = search->track;
    bool is_unfinished = end->flags & EVENT_UNFINISHED;
    if (is_unfinished && !track->is_stopped) {
        track->is_stopped = true;
        track->stopped_in = end->name;
    }
    track->depth--;
    if (track->open_depth != 0 ? track->depth < track->open_depth
                               : track->open.number != 0 && track->depth == 0 && is_unfinished)
        close_frame(search, position, end->flags);
}

static void take_start(frame_search *search, const capture_event *start)
{
    frame_track *track = search->track;
    const frame_filter *filter = search->filter;
    track->depth++;
    if (track->open_depth == 0 && filter->source == FRAMES_ZONES && filter->matches[start->name + 1] &&
        (filter->level == 0 || filter->level == track->depth)) {
        open_frame(search, start->name, start->flags);
        track->open_depth = track->depth;
    }
}

/* Passes over the page's starts and ends, as far as they begin and end no frame and no wait. Which of the two
 * a record is cannot be foreseen, so that is no branch. */
static void skip_records(frame_search *search)
{
    log_reader *reader = &search->reader;
    const log_record *record = reader->next, *stop = reader->stop;
    const uint8_t *roles = search->filter->roles;
    uint64_t time = reader->time;
    uint32_t depth = search->track->depth, open_depth = search->track->open_depth;
    for (; record < stop; time += record++->gap) {
        uint32_t word = record->word,
                 next_depth = depth + (word & RECORD_START) - (word & RECORD_END) / RECORD_END;
        if ((word & roles[word >> RECORD_NAME_SHIFT]) != 0 || next_depth < open_depth)
            break;
        depth = next_depth;
    }
    reader->running = record > reader->next ? record_running(record[-1]) : reader->running;
    reader->next = record;
    reader->time = time;
    search->track->depth = depth;
}

void find_frames(frame_track *track, zone_log *log, unsigned thread, const frame_filter *filter, size_t most)
{
    if (track->place.position == 0)
        track->place = (log_place){0, log->threads[thread].pages->time, NO_NAME};
    frame_search search = {track, thread, filter, log_resume(log, thread, track->place)};
    most += track->count;
    for (capture_event event; track->count < most;) {
        bool is_waiting = (filter->roles[search.reader.running + 1] & WAIT_ROLE) == WAIT_ROLE;
        if (!is_waiting)
            skip_records(&search);
        track->place = log_place_of(&search.reader);
        if (!log_read(&search.reader, &event))
            return;
        if (is_waiting && track->depth != track->open_depth) /* a frame is not its own slack */
            take_wait(track, track->place.running, track->place.time, event.time);
        if (event.kind == EVENT_ZONE_START)
            take_start(&search, &event);
        else if (event.kind == EVENT_ZONE_END)
            take_end(&search, &event, track->place.position);
        else
            take_note(&search, &event, track->place.position);
    }
}
