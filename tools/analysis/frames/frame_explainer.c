#include "frame_explainer.h"

#include "tools/analysis/histogram.h"

enum {
    FRAMES_IN_A_GROUP = 32,  /* which share one typical frame */
    FARTHEST_SAMPLE = 200,   /* in frames */
    MOST_COUPLED_TRACKS = 4, /* more threads with frames are taken to work apart, as a server's do */
    TRIFLE_DIVISOR = 50,     /* of the greatest growth, or of the frame */
    WORK_FACTOR = 16,
    LEAST_WORK = 1 << 22
};

typedef struct sampled_cost {
    name_cost cost;
    size_t earlier; /* the place of the name's cost in the sample before, plus 1 */
} sampled_cost;

void explainer_point_at(frame_explainer *explainer, const name_table *names, zone_log *log,
                        frame_track *tracks, size_t track_count)
{
    explainer->names = names;
    explainer->log = log;
    explainer->tracks = tracks;
    explainer->track_count = track_count;
    explainer->typical_of = NULL;
    size_t with_frames = 0;
    for (size_t i = 0; i < track_count; i++)
        with_frames += tracks[i].count > 0;
    explainer->parts_tracks = with_frames > MOST_COUPLED_TRACKS;
    explainer->work_limit = log->work + LEAST_WORK + WORK_FACTOR * zone_log_record_count(log);
}

bool can_explain(const frame_explainer *explainer)
{
    return explainer->log->work < explainer->work_limit;
}

/* Afterwards `open_calls` counts only those of other threads. */
static void find_costs(frame_explainer *explainer, const frame *one, cost_sheet *sheet)
{
    log_window own = frame_window(one), others = {.start = own.start, .end = own.end};
    sheet_clear(sheet);
    zone_log_add_costs(explainer->log, one->thread, &own, sheet);
    for (size_t i = 0; i < sheet->count; i++) {
        sheet->costs[i].own = sheet->costs[i].self;
        sheet->costs[i].open_calls = 0;
    }
    for (unsigned thread = 0;
         (thread = zone_log_next_thread(explainer->log, thread, &others)) < explainer->track_count; thread++)
        if (thread != one->thread && !(explainer->parts_tracks && explainer->tracks[thread].count > 0))
            zone_log_add_costs(explainer->log, thread, &others, sheet);
}

frame_sample frames_around(const frame_explainer *explainer, const frame *one)
{
    const frame_track *track = &explainer->tracks[one->thread];
    size_t first = (one->number - 1) / FRAMES_IN_A_GROUP * (size_t)FRAMES_IN_A_GROUP;
    size_t middle =
        (first + (first + FRAMES_IN_A_GROUP < track->count ? first + FRAMES_IN_A_GROUP : track->count)) / 2;
    frame_sample sample = {.count = 0};
    for (size_t step = 0; step < 2 * (size_t)FARTHEST_SAMPLE && sample.count < MOST_SAMPLES; step++) {
        size_t at = step % 2 == 0 ? middle + step / 2 : middle - 1 - step / 2;
        if (at < track->count && track->frames[at].flags == 0 && !track->frames[at].is_spike)
            sample.frames[sample.count++] = &track->frames[at];
    }
    return sample;
}

/* For so few values, counting is quicker than sorting. */
static uint64_t median_of(const uint64_t *values, size_t count)
{
    uint64_t rank = percentile_rank(count, 50);
    for (size_t i = 0; i < count; i++) {
        size_t below = 0, above = 0;
        for (size_t j = 0; j < count; j++) {
            below += values[j] < values[i];
            above += values[j] > values[i];
        }
        if (below < rank && above <= count - rank)
            return values[i];
    }
    return 0;
}

/* `typical->calls` comes in as the place of the name's last sampled cost, plus 1. A frame that lacks the name
 * counts as 0. Afterwards `open_calls` is 1 if the name outlasts a fifth of the frames. */
static void take_medians(name_cost *typical, const sampled_cost *sampled, size_t frame_count)
{
    uint64_t calls[MOST_SAMPLES] = {0}, self[MOST_SAMPLES] = {0}, longest[MOST_SAMPLES] = {0},
             own[MOST_SAMPLES] = {0};
    size_t found = 0, outlasted = 0;
    for (size_t place = (size_t)typical->calls; place != 0; place = sampled[place - 1].earlier, found++) {
        const name_cost *cost = &sampled[place - 1].cost;
        calls[found] = cost->calls;
        self[found] = cost->self;
        longest[found] = cost->longest;
        own[found] = cost->own;
        outlasted += cost->open_calls > 0;
    }
    typical->open_calls = 5 * outlasted >= frame_count;
    typical->calls = 0;
    if (2 * found <= frame_count)
        return;
    typical->calls = median_of(calls, frame_count);
    typical->self = median_of(self, frame_count);
    typical->longest =
        memcmp(longest, self, sizeof self) == 0 ? typical->self : median_of(longest, frame_count);
    typical->own = memcmp(own, self, sizeof self) == 0 ? typical->self : median_of(own, frame_count);
}

/* Returns the typical time off the CPU. */
static uint64_t find_typical_costs(frame_explainer *explainer, const frame_sample *sample,
                                   cost_sheet *typical)
{
    uint64_t waits[MOST_SAMPLES];
    size_t count = 0;
    sheet_clear(typical);
    for (size_t i = 0; i < sample->count; i++) {
        waits[i] = sample->frames[i]->wait;
        find_costs(explainer, sample->frames[i], &explainer->now);
        RESERVE(explainer->sampled, explainer->sampled_capacity, count + explainer->now.count);
        for (size_t j = 0; j < explainer->now.count; j++) {
            name_cost *pooled = sheet_cost(typical, explainer->now.costs[j].name);
            explainer->sampled[count++] = (sampled_cost){explainer->now.costs[j], (size_t)pooled->calls};
            *pooled = explainer->now.costs[j];
            pooled->calls = count;
            pooled->self = pooled->longest = pooled->own = 0;
        }
    }
    for (size_t i = 0; i < typical->count; i++)
        take_medians(&typical->costs[i], explainer->sampled, sample->count);
    return median_of(waits, sample->count);
}

static uint64_t excess(uint64_t time, uint64_t usual)
{
    return time > usual ? time - usual : 0;
}

/* A thread that works away by itself does more in a frame only because the frame is longer. */
static name_growth growth_of(const name_cost *now, const name_cost *typical)
{
    name_growth grown = {*now, *typical, excess(now->self, typical->self),
                         .is_background = now->open_calls > 0 || typical->open_calls > 0};
    uint64_t in_longest = excess(now->longest, typical->longest), in_own = excess(now->own, typical->own);
    if (grown.is_background && in_longest < grown.growth && in_own < grown.growth)
        grown.growth = in_longest > in_own ? in_longest : in_own;
    double more_calls = (double)excess(now->calls, typical->calls);
    if (typical->calls == 0 && typical->self == 0)
        grown.kind = GROWTH_NEW;
    else if (in_longest >= grown.growth - grown.growth / 2)
        grown.kind = GROWTH_ONE_CALL;
    else if (2 * more_calls * (double)typical->self >= (double)grown.growth * (double)typical->calls)
        grown.kind = GROWTH_MORE_CALLS;
    else
        grown.kind = GROWTH_SLOWER_CALLS;
    return grown;
}

static int by_growth(const void *left, const void *right, void *names)
{
    const name_growth *a = left, *b = right;
    if (a->growth != b->growth)
        return COMPARE(b->growth, a->growth);
    if (a->now.name == NO_NAME || b->now.name == NO_NAME)
        return COMPARE(a->now.name, b->now.name);
    return name_compare(name_of(names, a->now.name), name_of(names, b->now.name));
}

/* Where a job on another thread grew about as much as a zone of the frame's own, that zone was waiting for
 * the job. Work in the background is the last to be blamed. */
static double blame_of(const name_growth *grown)
{
    bool is_own = 2 * (double)excess(grown->now.own, grown->typical.own) >= (double)grown->growth;
    return (double)grown->growth * (is_own ? 1 : grown->is_background ? 0.5 : 1.15);
}

static frame_explanation compare(frame_explainer *explainer, const cost_sheet *now, uint64_t duration)
{
    RESERVE(explainer->grown, explainer->grown_capacity, now->count);
    frame_explanation found = {.grown = explainer->grown, .is_rough = now->rough_below != 0};
    for (size_t i = 0; i < now->count; i++) {
        const name_cost *typical = sheet_find(&explainer->typical, now->costs[i].name);
        found.grown[found.count] = growth_of(&now->costs[i], typical != NULL ? typical : &(name_cost){0});
        found.count += found.grown[found.count].growth > 0;
    }
    if (found.count == 0)
        return found;
    qsort_r(found.grown, found.count, sizeof *found.grown, by_growth, (void *)explainer->names);
    size_t culprit = 0;
    uint64_t trifle = (found.grown->growth > duration ? found.grown->growth : duration) / TRIFLE_DIVISOR;
    for (size_t i = 0; i < found.count && found.grown[i].growth >= trifle; i++, found.notable_count++)
        culprit = blame_of(&found.grown[i]) > blame_of(&found.grown[culprit]) ? i : culprit;
    name_growth first = found.grown[culprit];
    memmove(found.grown + 1, found.grown, culprit * sizeof first);
    found.grown[0] = first;
    return found;
}

frame_explanation explain_frame(frame_explainer *explainer, const frame *one)
{
    const frame *group = one - (one->number - 1) % FRAMES_IN_A_GROUP;
    if (explainer->typical_of != group) {
        frame_sample around = frames_around(explainer, one);
        explainer->typical_wait = find_typical_costs(explainer, &around, &explainer->typical);
        explainer->typical_of = group;
    }
    find_costs(explainer, one, &explainer->now);
    frame_explanation found = compare(explainer, &explainer->now, one->duration);
    found.is_not_running =
        is_frame_slow(one) && excess(one->wait, explainer->typical_wait) > (one->duration - one->typical) / 2;
    return found;
}

frame_explanation explain_difference(frame_explainer *explainer, const frame_sample *slower,
                                     const frame_sample *faster, uint64_t difference)
{
    cost_sheet slow = {0};
    uint64_t slow_wait = find_typical_costs(explainer, slower, &slow);
    uint64_t fast_wait = find_typical_costs(explainer, faster, &explainer->typical);
    explainer->typical_of = NULL;
    frame_explanation found = compare(explainer, &slow, difference);
    found.is_not_running = excess(slow_wait, fast_wait) > difference / 2;
    sheet_free(&slow);
    return found;
}

void explainer_free(frame_explainer *explainer)
{
    sheet_free(&explainer->now);
    sheet_free(&explainer->typical);
    free(explainer->sampled);
    free(explainer->grown);
}
