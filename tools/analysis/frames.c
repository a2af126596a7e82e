#include "frames.h"

#include "frame_changes.h"
#include "pairs.h"
#include "tools/base/message.h"
#include "tools/capture/zone_stack.h"

static name_tally *tallies_of(frame_analysis *frames, frame_source source)
{
    tally_list *list = &frames->evidence.named[source];
    list->names = source == FRAMES_MARKS ? &frames->marks : frames->names;
    EXTEND(list->by_name, list->count, list->capacity, list->names->count);
    return list->by_name;
}

/* Logs and tallies an event that is no start or end. Returns the bits of its record. */
__attribute__((noinline)) static uint32_t take_other(frame_analysis *frames, unsigned thread, log_page *page,
                                                     const log_record *record, capture_event event)
{
    if (event.kind == EVENT_CHECKPOINT || event.kind == EVENT_THREAD_NAME)
        return 0;
    if (event.kind == EVENT_SPAN) {
        tally_call(&tallies_of(frames, FRAMES_SPANS)[event.name], thread_bit(thread), event.value.as_uint);
    } else if (event.kind == EVENT_FRAME) {
        frames->evidence.boundary_count++;
    } else if (event.kind == EVENT_MARK) {
        event.name = name_id(&frames->marks, event.text, event.text_size);
        event.text = NULL;
        name_tally *tally = &tallies_of(frames, FRAMES_MARKS)[event.name];
        bool follows = tally->calls > 0 && event.time > tally->last_end;
        tally_call(tally, thread_bit(thread), follows ? event.time - tally->last_end : 0);
        tally->last_end = event.time;
    }
    zone_log_note(&frames->log, page, (size_t)(record - page->records), &event);
    return RECORD_NOTE;
}

/* Logs and tallies as many of the events as the thread's page holds, and returns how many. A zone's key is
 * its name. */
static size_t fill_page(frame_analysis *frames, unsigned thread, const capture_event *events, size_t count)
{
    zone_stack open = frames->stacks[thread];
    name_tally *tallies = tallies_of(frames, FRAMES_ZONES);
    uint32_t running = open.depth > 0 ? open.zones[open.depth].name : NO_NAME;
    log_page *page = zone_log_page(&frames->log, thread, events->time, open.depth, running);
    log_record *record = page->records + page->count;
    uint64_t time = page->end, bit = thread_bit(thread);
    if (events->time - time > UINT32_MAX) {
        *record = (log_record){(uint32_t)((events->time - time) >> 32), record_word(running, RECORD_LEAP)};
        time += record_gap(*record++);
    }
    size_t room = (size_t)(page->records + PAGE_RECORDS - record);
    const capture_event *event = events, *end = events + (count < room ? count : room);
    for (; event < end && event->time - time <= UINT32_MAX; time = event++->time) {
        uint32_t bits = event->flags & EVENT_CUT;
        if (event->kind == EVENT_ZONE_START) {
            running = event->name;
            zone_stack_push(&open, event, running);
            bits |= RECORD_START;
        } else if (event->kind == EVENT_ZONE_END) {
            closed_zone closed = zone_stack_pop(&open, event);
            name_tally *tally = &tallies[running];
            tally_call(tally, bit, closed.duration);
            if (tally->last_end - closed.start - 1 < closed.duration)
                tally->recursive += closed.duration;
            tally->has_children |= closed.self != closed.duration;
            tally->last_end = event->time;
            running = closed.parent_key;
            bits |= RECORD_END;
        } else {
            bits = take_other(frames, thread, page, record, *event);
        }
        *record++ = (log_record){(uint32_t)(event->time - time), record_word(running, bits)};
    }
    page->count = (size_t)(record - page->records);
    page->end = time;
    frames->stacks[thread] = open;
    return (size_t)(event - events);
}

/* A cause found before a fold may lack threads that were read later, but is better than an estimate. */
static void find_causes(frame_analysis *frames, bool is_final)
{
    for (size_t thread = 0; thread < frames->thread_count; thread++)
        for (size_t i = 0; i < frames->threads[thread].count; i++) {
            frame *one = &frames->threads[thread].frames[i];
            if (!one->is_spike || (one->has_cause && !is_final) || !frames_can_explain(frames))
                continue;
            frame_explanation found = frame_explain(frames, one);
            if (one->has_cause && found.is_rough)
                continue;
            /* The system can stop a thread in any zone. Only one that is not always there is to blame. */
            bool is_named = found.count > 0 && (!found.is_not_running || found.grown->kind == GROWTH_NEW);
            one->cause = (spike_cause){is_named ? found.grown->now.name : NO_NAME, found.is_not_running};
            one->has_cause = true;
        }
}

static void fold_log(frame_analysis *frames)
{
    frames_update(frames);
    find_causes(frames, false);
    log_window spared[MAX_WORST_FRAMES];
    for (size_t i = 0; i < frames->worst_count; i++)
        spared[i] = (log_window){.start = frames->worst[i]->start, .end = frame_window(frames->worst[i]).end};
    zone_log_fold(&frames->log, spared, frames->worst_count);
}

void frames_take(frame_analysis *frames, unsigned thread, const capture_event *events, size_t count)
{
    if (frames->names->count > MOST_LOGGED_NAMES)
        die("frames cannot be found among more than %d names", MOST_LOGGED_NAMES);
    frame_evidence *evidence = &frames->evidence;
    evidence->first_time = frames->stack_count > 0 ? evidence->first_time : UINT64_MAX;
    for (size_t i = 0; i < count && events[i].time < evidence->first_time; i++)
        if (events[i].kind != EVENT_CHECKPOINT && events[i].kind != EVENT_THREAD_NAME)
            evidence->first_time = events[i].time;
    if (count > 0 && events[count - 1].time > evidence->last_time)
        evidence->last_time = events[count - 1].time;
    EXTEND(frames->stacks, frames->stack_count, frames->stack_capacity, thread + (size_t)1);
    for (size_t taken = 0; taken < count;) {
        if (frames->log.bytes > ZONE_LOG_BYTES)
            fold_log(frames);
        taken += fill_page(frames, thread, events + taken, count - taken);
    }
}

static void forget_frames(frame_analysis *frames)
{
    for (size_t i = 0; i < frames->thread_count; i++)
        free(frames->threads[i].frames);
    histogram_free(&frames->durations);
    free(frames->choice.guess);
    frames->thread_count = frames->match_count = 0;
    frames->total = frames->min = frames->max = frames->cut_count = 0;
}

/* Once the log is folded, only what the program declares can replace a choice: that has come since. */
static void update_choice(frame_analysis *frames)
{
    frame_choice *old = &frames->choice;
    bool has_chosen = frames->choice_count > 0 && old->source != FRAMES_NONE;
    if (has_chosen && frames->keeps_choice)
        return;
    frame_choice next =
        choose_frames(&frames->rule, &frames->evidence, !has_chosen || !frames->log.is_folded);
    bool is_same = next.source == old->source && (next.guess == NULL) == (old->guess == NULL) &&
                   (next.guess == NULL || strcmp(next.guess, old->guess) == 0);
    if (has_chosen && (is_same || next.source == FRAMES_NONE)) {
        free(next.guess);
        return;
    }
    forget_frames(frames);
    frames->choice = next;
    frames->choice_count++;
}

/* `threads` gets a thread_bit for each that can have frames. */
static frame_filter update_filter(frame_analysis *frames, uint64_t *threads)
{
    frame_source source = frames->choice.source;
    *threads = source == FRAMES_ZONES || source == FRAMES_NONE ? 0 : UINT64_MAX;
    if (source < FRAMES_BOUNDARIES) {
        const tally_list *list = &frames->evidence.named[source];
        size_t known = frames->match_count > 0 ? frames->match_count - 1 : 0;
        EXTEND(frames->matches, frames->match_count, frames->match_capacity, list->count + 1);
        for (uint32_t name = 0; name < list->count; name++) {
            bool *matches = &frames->matches[name + 1];
            *matches =
                name < known ? *matches : rule_matches(&frames->choice.rule, name_of(list->names, name));
            *threads |= *matches ? list->by_name[name].threads : 0;
        }
    }
    return (frame_filter){source, frames->choice.rule.level, frames->matches};
}

static void count_frame(frame_analysis *frames, const frame *one)
{
    if (one->flags != 0) {
        frames->cut_count++;
        return;
    }
    frames->min = frames->durations.count == 0 || one->duration < frames->min ? one->duration : frames->min;
    frames->max = one->duration > frames->max ? one->duration : frames->max;
    add_to(&frames->total, one->duration);
    histogram_add(&frames->durations, one->duration, FINE_BITS);
}

static bool is_worse(const frame *one, const frame *other)
{
    return one->duration != other->duration ? one->duration > other->duration : one->start < other->start;
}

void rank_frame(const frame **list, size_t *count, size_t limit, const frame *offered)
{
    size_t at = *count < limit ? (*count)++ : limit;
    for (; at > 0 && is_worse(offered, list[at - 1]); at--)
        if (at < limit)
            list[at] = list[at - 1];
    if (at < limit)
        list[at] = offered;
}

void frames_update(frame_analysis *frames)
{
    /* A frame that is still open must be found before its start is folded. */
    for (unsigned thread = 0; thread < frames->stack_count; thread++)
        for (size_t level = 1; level <= frames->stacks[thread].depth; level++)
            tallies_of(frames, FRAMES_ZONES)[frames->stacks[thread].zones[level].name].threads |=
                thread_bit(thread);
    update_choice(frames);
    uint64_t searched;
    frame_filter filter = update_filter(frames, &searched);
    EXTEND(frames->threads, frames->thread_count, frames->thread_capacity, frames->log.thread_count);
    if (frames->worst == NULL)
        frames->worst = allocate(frames->worst_limit, sizeof *frames->worst);
    frames->spike_count = frames->worst_count = 0;
    for (unsigned thread = 0; thread < frames->thread_count; thread++) {
        frame_track *track = &frames->threads[thread];
        size_t known = track->count;
        if (searched & thread_bit(thread))
            find_frames(track, thread, &frames->log.threads[thread], &filter);
        judge_frames(track);
        for (size_t i = known; i < track->count; i++)
            count_frame(frames, &track->frames[i]);
        /* Frames tend to get slower, so going backward moves fewer. */
        for (size_t i = track->count; i-- > 0;) {
            frames->spike_count += track->frames[i].is_spike;
            rank_frame(frames->worst, &frames->worst_count, frames->worst_limit, &track->frames[i]);
        }
    }
    if (frames->durations.count > MOST_FRAMES)
        die("there are more than %d frames; choose longer ones with --frame, or a range with --start and "
            "--end",
            MOST_FRAMES);
    explainer_point_at(&frames->explainer, frames->names, &frames->log, frames->threads,
                       frames->thread_count);
}

static int by_time_lost(const void *left, const void *right)
{
    const spike_group *a = left, *b = right;
    return a->lost != b->lost ? COMPARE(b->lost, a->lost) : COMPARE(a->worst->start, b->worst->start);
}

static void group_spikes(frame_analysis *frames)
{
    pair_table ids = {0};
    size_t capacity = 0;
    for (size_t thread = 0; thread < frames->thread_count; thread++)
        for (size_t i = 0; i < frames->threads[thread].count; i++) {
            const frame *one = &frames->threads[thread].frames[i];
            if (!one->is_spike || !one->has_cause)
                continue;
            size_t id = pair_id(&ids, one->cause.is_not_running, one->cause.name);
            EXTEND(frames->causes, frames->cause_count, capacity, id + 1);
            spike_group *group = &frames->causes[id];
            group->cause = one->cause;
            group->worst = group->count++ == 0 || is_worse(one, group->worst) ? one : group->worst;
            add_to(&group->lost, one->duration - one->typical);
        }
    pair_table_free(&ids);
    if (frames->cause_count > 1)
        qsort(frames->causes, frames->cause_count, sizeof *frames->causes, by_time_lost);
}

void frames_finish(frame_analysis *frames)
{
    frames_update(frames);
    size_t capacity = 0;
    for (size_t i = 0; i < frames->thread_count; i++) {
        RESERVE(frames->changes, capacity, frames->change_count + MOST_CHANGES);
        frames->change_count +=
            find_changes(&frames->explainer, &frames->threads[i], frames->changes + frames->change_count);
    }
    find_causes(frames, true);
    group_spikes(frames);
}

void frames_free(frame_analysis *frames)
{
    forget_frames(frames);
    for (size_t i = 0; i < frames->stack_count; i++)
        free(frames->stacks[i].zones);
    for (size_t i = 0; i < COUNT_OF(frames->evidence.named); i++)
        free(frames->evidence.named[i].by_name);
    explainer_free(&frames->explainer);
    zone_log_free(&frames->log);
    name_table_free(&frames->marks);
    free(frames->threads);
    free(frames->worst);
    free(frames->causes);
    free(frames->changes);
    free(frames->stacks);
    free(frames->matches);
}
