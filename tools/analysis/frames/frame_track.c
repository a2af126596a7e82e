#include "frame_track.h"

#include "tools/analysis/histogram.h"

/* The running median takes an eighth of the frames on each side, within these bounds. */
enum { LEAST_REACH = 8, MOST_REACH = 50, REACH_DIVISOR = 8 };

static void open_frame(frame_track *track, unsigned thread, uint32_t name, unsigned flags)
{
    track->open = (frame){.start = track->time,
                          .first_record = track->position,
                          .thread = thread,
                          .number = (uint32_t)track->count + 1,
                          .name = name,
                          .flags = (uint8_t)(flags & EVENT_CUT)};
}

static void close_frame(frame_track *track, unsigned flags)
{
    frame *open = &track->open;
    open->duration = track->time - open->start;
    open->last_record = track->position - 1;
    open->flags |= (uint8_t)(flags & EVENT_CUT);
    open->has_wait |= track->has_waits;
    open->wait = open->wait < open->duration ? open->wait : open->duration;
    APPEND(track->frames, track->count, track->capacity, *open);
    open->number = track->open_depth = 0;
}

/* CPU time is known only from one boundary to the next. What a frame has of that stretch, beyond all the CPU
 * time in it, was surely off the CPU. */
static void add_time_off_cpu(frame *one, uint64_t end, uint64_t from, uint64_t cpu_time)
{
    uint64_t length = end - (one->start > from ? one->start : from);
    one->wait += length > cpu_time ? length - cpu_time : 0;
    one->has_wait = true;
}

static void take_cpu_time(frame_track *track, const capture_event *boundary)
{
    capture_event last = track->boundary;
    track->boundary = *boundary;
    if (!(last.flags & boundary->flags & EVENT_HAS_CPU_TIME) ||
        boundary->value.as_uint < last.value.as_uint || track->has_waits)
        return;
    uint64_t cpu_time = boundary->value.as_uint - last.value.as_uint;
    if (track->open.number != 0)
        add_time_off_cpu(&track->open, boundary->time, last.time, cpu_time);
    for (size_t i = track->count; i-- > 0 && track->frames[i].start + track->frames[i].duration > last.time;)
        add_time_off_cpu(&track->frames[i], track->frames[i].start + track->frames[i].duration, last.time,
                         cpu_time);
}

static void take_note(frame_track *track, unsigned thread, const capture_event *event,
                      const frame_filter *filter)
{
    if (event->kind == EVENT_FRAME && filter->source != FRAMES_SPANS)
        take_cpu_time(track, event);
    if (event->kind == EVENT_WAIT) {
        track->has_waits = true;
        add_to(&track->open.wait, event->value.as_uint);
    } else if (counts_lost_events(event)) {
        add_to(&track->open.dropped_events, event->value.as_uint);
    } else if (event->kind == EVENT_SPAN && filter->source == FRAMES_SPANS &&
               filter->matches[event->name + 1]) {
        open_frame(track, thread, event->name, 0);
        track->open.start -= event->value.as_uint;
        close_frame(track, event->flags);
        frame *span = &track->frames[track->count - 1];
        span->first_record = span->last_record = span->has_wait = 0;
    } else if ((event->kind == EVENT_FRAME && filter->source == FRAMES_BOUNDARIES) ||
               (event->kind == EVENT_MARK && filter->source == FRAMES_MARKS &&
                filter->matches[event->name + 1])) {
        if (track->open.number != 0)
            close_frame(track, 0);
        open_frame(track, thread, NO_NAME, 0);
    }
}

/* What follows the last boundary or mark is a frame only if the thread never got out of it. */
static void take_end(frame_track *track, uint32_t word, uint32_t name)
{
    if ((word & EVENT_UNFINISHED) && !track->is_stopped) {
        track->is_stopped = true;
        track->stopped_in = name;
    }
    if (track->open_depth != 0 ? track->depth < track->open_depth
                               : track->open.number != 0 && track->depth == 0 && (word & EVENT_UNFINISHED))
        close_frame(track, word);
}

/* Moves the track to just after the next record that may start or end a frame, or is a note or a leap, and
 * returns it. Returns NULL at the page's end. Which of these a record is cannot be foreseen, so there is only
 * one branch.
 */
__attribute__((always_inline)) static inline const log_record *
skip_records(frame_track *track, const log_page *page, const frame_filter *filter, bool seeks_zone)
{
    const log_record *record = page->records + (track->position - page->position);
    const log_record *end = page->records + page->count;
    const bool *matches = filter->matches;
    uint64_t time = track->time;
    uint32_t depth = track->depth, open_depth = track->open_depth, stops = 0;
    while (record < end && stops == 0) {
        uint32_t word = record->word;
        time += record++->gap;
        depth += (word & RECORD_START) - (word & RECORD_END) / RECORD_END;
        stops = (word & (RECORD_NOTE | RECORD_LEAP | EVENT_UNFINISHED)) |
                (seeks_zone ? matches[word >> RECORD_NAME_SHIFT] & word : depth < open_depth);
    }
    track->position = page->position + (uint64_t)(record - page->records);
    track->time = time;
    track->depth = depth;
    return stops != 0 ? record - 1 : NULL;
}

static void find_in_page(frame_track *track, unsigned thread, const log_page *page,
                         const frame_filter *filter)
{
    size_t note = 0;
    while (note < page->note_count && page->notes[note].position < track->position)
        note++;
    for (;;) {
        const log_record *record = filter->source == FRAMES_ZONES && track->open_depth == 0
                                       ? skip_records(track, page, filter, true)
                                       : skip_records(track, page, filter, false);
        if (record == NULL)
            return;
        if (record->word & RECORD_LEAP) {
            track->time += record_gap(*record) - record->gap;
        } else if (record->word & RECORD_NOTE) {
            take_note(track, thread, &page->notes[note++].event, filter);
        } else if (record->word & RECORD_END) {
            take_end(track, record->word,
                     record > page->records ? record_running(record[-1]) : page->running);
        } else if (filter->level == 0 || filter->level == track->depth) {
            open_frame(track, thread, record_running(*record), record->word);
            track->open_depth = track->depth;
        }
    }
}

void find_frames(frame_track *track, unsigned thread, const thread_log *log, const frame_filter *filter)
{
    size_t first = log->count;
    while (first > 0 && log->pages[first - 1].records != NULL &&
           log->pages[first - 1].position + log->pages[first - 1].count > track->position)
        first--;
    for (size_t i = first; i < log->count; i++) {
        const log_page *page = &log->pages[i];
        if (track->position <= page->position) {
            track->position = page->position;
            track->time = page->start;
            track->depth = page->depth;
        }
        find_in_page(track, thread, page, filter);
    }
}

/* The durations of some whole frames, in order. */
typedef struct sorted_window {
    uint64_t times[2 * MOST_REACH + 2];
    size_t count;
} sorted_window;

/* The times come in no order that a branch could learn. */
static uint64_t *place_in(sorted_window *window, uint64_t time)
{
    uint64_t *low = window->times;
    for (size_t left = window->count + 1; left > 1; left -= left / 2)
        low += low[left / 2 - 1] < time ? left / 2 : 0;
    return low;
}

static void move_window(sorted_window *window, const frame *one, bool enters)
{
    if (one->flags != 0)
        return;
    uint64_t *place = place_in(window, one->duration);
    size_t later = (size_t)(window->times + window->count - place);
    if (enters) {
        memmove(place + 1, place, later * sizeof *place);
        *place = one->duration;
        window->count++;
    } else {
        memmove(place, place + 1, (later - 1) * sizeof *place);
        window->count--;
    }
}

void judge_frames(frame_track *track)
{
    size_t reach = track->count / REACH_DIVISOR;
    reach = reach < LEAST_REACH ? LEAST_REACH : reach > MOST_REACH ? MOST_REACH : reach;
    /* Once the reach has stopped growing, new frames change only those just before them. */
    size_t first = track->judged_count / REACH_DIVISOR >= MOST_REACH ? track->judged_count - reach : 0;
    size_t oldest = first > 0 ? first - reach : 0, next = oldest;
    sorted_window window = {.count = 0};
    for (size_t i = first; i < track->count; i++) {
        while (next < track->count && next <= i + reach)
            move_window(&window, &track->frames[next++], true);
        if (oldest + reach < i)
            move_window(&window, &track->frames[oldest++], false);
        frame *one = &track->frames[i];
        one->typical = window.count > 0 ? window.times[percentile_rank(window.count, 50) - 1] : 0;
        one->is_spike = one->flags == 0 && is_frame_slow(one);
    }
    track->judged_count = track->count;
}

log_window frame_window(const frame *one)
{
    return (log_window){one->start,        one->start + one->duration,
                        one->first_record, one->last_record,
                        .is_own = true,    .is_zone = one->name != NO_NAME && one->last_record != 0};
}
