#include "frames.h"

enum {
    MOST_COUPLED_TRACKS = 4, /* more threads with frames are taken to work apart, as a server's do */
    WORK_FACTOR = 32,
    LEAST_WORK = 1 << 24
};

void frames_take(frame_analysis *frames, unsigned thread, const capture_event *events, size_t count)
{
    intake_take(&frames->intake, thread, events, count, is_chosen_thread(frames->whole->options, thread));
}

static void forget_frames(frame_analysis *frames)
{
    for (size_t i = 0; i < frames->thread_count; i++) {
        free(frames->threads[i].frames);
        free(frames->threads[i].waits);
    }
    histogram_free(&frames->durations);
    free(frames->choice.guess);
    frames->thread_count = frames->match_count = 0;
    frames->total = frames->min = frames->max = frames->cut_count = 0;
}

static void update_choice(frame_analysis *frames)
{
    frame_choice *old = &frames->choice;
    bool has_chosen = frames->choice_count > 0 && old->source != FRAMES_NONE;
    if (has_chosen && frames->keeps_choice)
        return;
    frame_choice next = choose_frames(&frames->rule, &frames->intake.evidence);
    if (has_chosen && next.source == old->source && (next.guess == NULL) == (old->guess == NULL) &&
        (next.guess == NULL || strcmp(next.guess, old->guess) == 0)) {
        free(next.guess);
        return;
    }
    forget_frames(frames);
    frames->choice = next;
    frames->choice_count++;
}

/* Returns a thread_bit for each thread that can have frames. */
static uint64_t update_matches(frame_analysis *frames)
{
    const frame_evidence *evidence = &frames->intake.evidence;
    if (frames->choice.source >= FRAMES_BOUNDARIES)
        return frames->choice.source == FRAMES_BOUNDARIES ? evidence->boundary_threads : 0;
    const tally_list *list = &evidence->named[frames->choice.source];
    uint64_t threads = 0, known = excess(frames->match_count, 1);
    EXTEND(frames->matches, frames->match_count, frames->match_capacity, list->names->count + 1);
    for (uint32_t name = 0; name < list->names->count; name++) {
        bool *matches = &frames->matches[name + 1];
        *matches = name < known ? *matches : rule_matches(&frames->choice.rule, name_of(list->names, name));
        threads |= *matches && name < list->count ? list->by_name[name].threads : 0;
    }
    return threads;
}

static void update_roles(frame_analysis *frames)
{
    const name_table *names = frames->whole->names;
    size_t known = excess(frames->wait_count, 1);
    EXTEND(frames->is_wait, frames->wait_count, frames->wait_capacity, names->count + 1);
    RESERVE(frames->roles, frames->role_capacity, names->count + 1);
    for (size_t name = known; name < names->count; name++)
        frames->is_wait[name + 1] = rule_takes_for_wait(&frames->rule, name_of(names, (uint32_t)name));
    for (size_t i = 0; i <= names->count; i++) {
        bool is_frame = frames->choice.source == FRAMES_ZONES && frames->matches[i];
        frames->roles[i] = ANY_ROLE | (is_frame ? FRAME_ROLE : 0) | (frames->is_wait[i] ? WAIT_ROLE : 0);
    }
}

static void count_frame(frame_analysis *frames, const frame *one)
{
    if (one->flags != 0) {
        frames->cut_count++;
        return;
    }
    frames->min = frames->durations.count == 0 ? one->duration : lesser(one->duration, frames->min);
    frames->max = greater(one->duration, frames->max);
    add_to(&frames->total, one->duration);
    histogram_add(&frames->durations, one->duration, FINE_BITS);
}

/* Returns how many threads have any. */
static size_t find_new_frames(frame_analysis *frames)
{
    update_choice(frames);
    uint64_t searched = update_matches(frames);
    update_roles(frames);
    frame_filter filter = {frames->choice.source, frames->choice.rule.level, frames->matches, frames->roles};
    zone_log *log = &frames->intake.log;
    EXTEND(frames->threads, frames->thread_count, frames->thread_capacity, log->thread_count);
    size_t track_count = 0;
    for (unsigned thread = 0; thread < frames->thread_count; thread++) {
        frame_track *track = &frames->threads[thread];
        size_t known = track->count;
        if ((searched & thread_bit(thread)) && log->threads[thread].count > 0 &&
            is_chosen_thread(frames->whole->options, thread))
            find_frames(track, log, thread, &filter,
                        MOST_FRAMES + 1 - lesser(frame_total(frames), MOST_FRAMES));
        for (size_t i = known; i < track->count; i++)
            count_frame(frames, &track->frames[i]);
        track_count += track->count > 0;
    }
    if (frame_total(frames) <= MOST_FRAMES)
        return track_count;
    if (frames->choice.guess == NULL)
        die("there are more than %d frames; choose longer ones with --frame, or a range with --start and "
            "--end",
            MOST_FRAMES);
    frames->rule.guessing = GUESS_NOTHING;
    frames->choice.source = FRAMES_NONE;
    return find_new_frames(frames);
}

static bool is_worse(const frame *one, const frame *other)
{
    return busy_time(one) != busy_time(other) ? busy_time(one) > busy_time(other) : one->start < other->start;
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

void allow_explanations(frame_analysis *frames)
{
    frames->work_limit = frames->intake.log.work + LEAST_WORK + WORK_FACTOR * frames->intake.log.size;
}

void frames_update(frame_analysis *frames)
{
    zone_log *log = &frames->intake.log;
    intake_settle(&frames->intake, frames->whole->names);
    bool are_apart = find_new_frames(frames) > MOST_COUPLED_TRACKS;
    frames->paths.log = log;
    frames->paths.is_wait = frames->is_wait;
    frames->paths.apart = are_apart ? frames->threads : NULL;
    if (frames->worst == NULL)
        frames->worst = allocate(frames->worst_limit, sizeof *frames->worst);
    frames->spike_count = frames->missed_count = frames->worst_count = 0;
    frames->main = NULL;
    for (size_t thread = 0; thread < frames->thread_count; thread++) {
        frame_track *track = &frames->threads[thread];
        find_pace(track, &frames->paths, frames->rule.budget);
        find_spikes(track);
        frames->main = track->count > (frames->main != NULL ? frames->main->count : 0) ? track : frames->main;
        /* Frames tend to get slower, so going backward moves fewer. */
        for (size_t i = track->count; i-- > 0;) {
            frames->spike_count += track->frames[i].is_spike;
            frames->missed_count += track->frames[i].is_missed;
            rank_frame(frames->worst, &frames->worst_count, frames->worst_limit, &track->frames[i]);
        }
    }
    allow_explanations(frames);
}

static int by_importance(const void *left, const void *right)
{
    const spike_group *a = left, *b = right;
    if (a->is_missed != b->is_missed)
        return COMPARE(b->is_missed, a->is_missed);
    if (blames_zone(a->cause) != blames_zone(b->cause))
        return COMPARE(blames_zone(b->cause), blames_zone(a->cause));
    return a->lost != b->lost ? COMPARE(b->lost, a->lost) : COMPARE(a->worst->start, b->worst->start);
}

static void find_causes(frame_analysis *frames)
{
    pair_table ids = {0};
    size_t capacity = 0;
    for (size_t thread = 0; thread < frames->thread_count; thread++)
        for (size_t i = 0; i < frames->threads[thread].count && can_explain(frames); i++) {
            const frame_track *track = &frames->threads[thread];
            frame *one = &track->frames[i];
            if (!one->is_spike || (one->cause = explain_frame(frames, one).cause).kind == CAUSE_UNKNOWN)
                continue;
            frame_cause cause = {blames_zone(one->cause) ? one->cause.name : NO_NAME, one->cause.kind};
            size_t id = pair_id(&ids, 2 * cause.kind + one->is_missed, cause.name);
            EXTEND(frames->causes, frames->cause_count, capacity, id + 1);
            spike_group *group = &frames->causes[id];
            group->cause = cause;
            group->is_missed = one->is_missed;
            group->worst = group->count++ == 0 || is_worse(one, group->worst) ? one : group->worst;
            add_to(&group->lost, time_lost(track, one));
        }
    pair_table_free(&ids);
    SORT(frames->causes, frames->cause_count, by_importance);
}

void frames_finish(frame_analysis *frames)
{
    frames_update(frames);
    size_t capacity = 0;
    for (size_t i = 0; i < frames->thread_count; i++) {
        RESERVE(frames->changes, capacity, frames->change_count + MOST_CHANGES);
        frames->change_count +=
            find_changes(frames, &frames->threads[i], frames->changes + frames->change_count);
    }
    find_causes(frames);
}

void frames_free(frame_analysis *frames)
{
    forget_frames(frames);
    intake_free(&frames->intake);
    paths_free(&frames->paths);
    free(frames->threads);
    free(frames->worst);
    free(frames->causes);
    free(frames->changes);
    free(frames->matches);
    free(frames->is_wait);
    free(frames->roles);
    free(frames->growths);
}
