#include "frames.h"

#include "tools/analysis/pairs.h"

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
    zone_log_fold(&frames->intake.log, spared, frames->worst_count);
}

void frames_take(frame_analysis *frames, unsigned thread, const capture_event *events, size_t count)
{
    if (frames->names->count > MOST_LOGGED_NAMES)
        die("frames cannot be found among more than %d names", MOST_LOGGED_NAMES);
    intake_take(&frames->intake, thread, events, count);
    if (frames->intake.log.bytes > ZONE_LOG_BYTES)
        fold_log(frames);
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
        choose_frames(&frames->rule, &frames->intake.evidence,
                      !frames->has_guess_failed && (!has_chosen || !frames->intake.log.is_folded));
    bool is_same = next.source == old->source && (next.guess == NULL) == (old->guess == NULL) &&
                   (next.guess == NULL || strcmp(next.guess, old->guess) == 0);
    if (has_chosen && (is_same || (next.source == FRAMES_NONE && frames->intake.log.is_folded))) {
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
        const tally_list *list = &frames->intake.evidence.named[source];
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
    intake_settle(&frames->intake, frames->names);
    update_choice(frames);
    uint64_t searched;
    frame_filter filter = update_filter(frames, &searched);
    EXTEND(frames->threads, frames->thread_count, frames->thread_capacity, frames->intake.log.thread_count);
    if (frames->worst == NULL)
        frames->worst = allocate(frames->worst_limit, sizeof *frames->worst);
    frames->spike_count = frames->worst_count = 0;
    for (unsigned thread = 0; thread < frames->thread_count; thread++) {
        frame_track *track = &frames->threads[thread];
        size_t known = track->count;
        if (searched & thread_bit(thread))
            find_frames(track, thread, &frames->intake.log.threads[thread], &filter);
        judge_frames(track);
        for (size_t i = known; i < track->count; i++)
            count_frame(frames, &track->frames[i]);
        /* Frames tend to get slower, so going backward moves fewer. */
        for (size_t i = track->count; i-- > 0;) {
            frames->spike_count += track->frames[i].is_spike;
            rank_frame(frames->worst, &frames->worst_count, frames->worst_limit, &track->frames[i]);
        }
    }
    if (frames->durations.count > MOST_FRAMES && frames->choice.guess != NULL) {
        frames->has_guess_failed = true;
        frames->choice.source = FRAMES_NONE;
        frames_update(frames);
    }
    if (frames->durations.count > MOST_FRAMES)
        die("there are more than %d frames; choose longer ones with --frame, or a range with --start and "
            "--end",
            MOST_FRAMES);
    zone_log_index(&frames->intake.log);
    explainer_point_at(&frames->explainer, frames->names, &frames->intake.log, frames->threads,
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
    SORT(frames->causes, frames->cause_count, by_time_lost);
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
    intake_free(&frames->intake);
    explainer_free(&frames->explainer);
    free(frames->threads);
    free(frames->worst);
    free(frames->causes);
    free(frames->changes);
    free(frames->matches);
}
